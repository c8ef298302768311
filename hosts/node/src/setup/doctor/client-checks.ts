import { chmodSync, existsSync, statSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import type { McpClient } from '../../../../../protocol/client-snippets.ts';
import { isRecord } from '../../../../../protocol/wire/json.ts';
import { findBySecret, Tokens } from '../../state/tokens.ts';
import { ConfigFile, configPath } from '../clients/config-file.ts';
import type { Table } from '../clients/config-format.ts';
import { connect, currentEndpoint, hasToken } from '../clients/connect.ts';
import { describeError } from '../report.ts';
import { type Finding, fail, ok, RUN_FIX, type Setting, warn } from './finding.ts';

/** Undefined for a client whose config does not name Tabduct. */
export async function checkClient(client: McpClient, setting: Setting): Promise<Finding | undefined> {
  const { home, machine } = setting;
  const path = configPath(client, machine);
  let entry: Table | undefined;
  try {
    entry = new ConfigFile(path, client).entry;
  } catch (error) {
    return warn(describeError(error), 'Correct that file.');
  }
  if (!entry) return undefined;
  const tokens = new Tokens(home);
  const http = typeof entry.url === 'string';
  const fault = http ? await httpFault(entry, tokens, await currentEndpoint(home)) : await stdioFault(entry, tokens);
  if (fault) {
    const fix = `Run \`tabduct connect ${client.id}${http ? ' --http' : ''}\`, or \`tabduct disconnect ${client.id}\`.`;
    // Connecting would mint the token again, and a revoked one must stay revoked.
    const mend = (await hasToken(tokens, client.id)) ? () => connect(client, { ...setting, http }) : undefined;
    return fail(`${path} ${fault}`, fix, mend);
  }
  if (bearerOf(entry) && machine.system !== 'windows' && statSync(path).mode & 0o077) {
    return warn(`${path} holds a token, and other users can read it.`, RUN_FIX, () => chmodSync(path, 0o600));
  }
  return ok(`Connected over ${http ? 'HTTP' : 'stdio'}`);
}

/** A token that the client takes from a variable or a prompt cannot be checked here. */
function bearerOf({ headers, http_headers }: Table): string | undefined {
  const all = headers ?? http_headers;
  const [, value] = (isRecord(all) && Object.entries(all).find(([name]) => /^authorization$/i.test(name))) || [];
  return /^Bearer\s+([^\s${}]+)\s*$/i.exec(String(value))?.[1];
}

async function httpFault(entry: Table, tokens: Tokens, endpoint: string): Promise<string | undefined> {
  if (String(entry.url).replace('//localhost:', '//127.0.0.1:').split('?')[0] !== endpoint) {
    return `names an address other than the hub's, ${endpoint}.`;
  }
  const secret = bearerOf(entry);
  if (secret && !findBySecret(await tokens.list(), secret)) return 'holds a token that has been revoked or replaced.';
  const hasCredential = ['headers', 'http_headers', 'env_http_headers', 'bearer_token_env_var'].some(
    (key) => entry[key],
  );
  return hasCredential ? undefined : 'holds no token.';
}

async function stdioFault({ command, args }: Table, tokens: Tokens): Promise<string | undefined> {
  const words = [command, args].flat().filter((word) => typeof word === 'string');
  // The paths and tokens of such an entry are another machine's.
  if (/\b(ssh|wsl|docker)(\.exe)?$/.test(words[0] ?? '')) return undefined;
  const missing = words.find((word) => isAbsolute(word) && word.length > 2 && !existsSync(word));
  if (missing) return `runs ${missing}, which does not exist.`;
  const agent = words.includes('--agent') ? words[words.indexOf('--agent') + 1] : undefined;
  if (agent && !(await hasToken(tokens, agent))) return `names the token "${agent}", which has been revoked.`;
  return undefined;
}
