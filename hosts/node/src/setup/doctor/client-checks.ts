import { chmodSync, existsSync, statSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import type { McpClient } from '../../../../../protocol/client-snippets.ts';
import { isRecord } from '../../../../../protocol/wire/json.ts';
import { findBySecret, Tokens } from '../../state/tokens.ts';
import { ConfigFile, configPath } from '../clients/config-file.ts';
import type { Table } from '../clients/config-format.ts';
import { connect, currentEndpoint, hasToken } from '../clients/connect.ts';
import { flagOf, urlOf, wordsOf } from '../clients/entry.ts';
import { isOnPath } from '../command-name.ts';
import type { Machine } from '../machine.ts';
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
  const url = urlOf(entry);
  const http = typeof url === 'string';
  const fault = http
    ? await httpFault({ ...entry, url }, tokens, await currentEndpoint(home))
    : await stdioFault(entry, tokens, machine);
  if (fault) {
    const fix = `Run \`tabduct connect ${client.id}${http ? ' --http' : ''}\`, or \`tabduct disconnect ${client.id}\`.`;
    // Connecting mints or hands over the client's own token, and an agent that was revoked must stay out.
    const isOwn =
      (flagOf(entry, '--agent') ?? client.id).toLowerCase() === client.id && (await hasToken(tokens, client.id));
    const mend = isOwn ? () => connect(client, { ...setting, http }) : undefined;
    return fail(`${path} ${fault}`, fix, mend);
  }
  if (bearerOf(entry) && machine.system !== 'windows' && statSync(path).mode & 0o077) {
    return warn(`${path} holds a token, and other users can read it.`, RUN_FIX, () => chmodSync(path, 0o600));
  }
  if (entry.enabled === false || entry.disabled === true) {
    return warn(`${path} has Tabduct switched off.`, `Switch it on there, or in ${client.name}.`);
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

async function stdioFault(entry: Table, tokens: Tokens, machine: Machine): Promise<string | undefined> {
  const words = wordsOf(entry);
  const [program] = words;
  if (!program) return 'names neither a command nor a URL.';
  // The paths and tokens of such an entry are another machine's.
  if (/\b(ssh|wsl|docker)(\.exe)?$/.test(program)) return undefined;
  if (program === 'tabduct' && !isOnPath(machine)) return 'runs "tabduct", which is not on your PATH.';
  const missing = words.find((word) => isAbsolute(word) && word.length > 2 && !existsSync(word));
  if (missing) return `runs ${missing}, which does not exist.`;
  const agent = flagOf(entry, '--agent');
  if (agent && !(await hasToken(tokens, agent))) return `names the token "${agent}", which has been revoked.`;
  return undefined;
}
