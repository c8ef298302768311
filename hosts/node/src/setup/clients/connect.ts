import {
  type Connection,
  clientEntry,
  clientSnippet,
  MCP_CLIENTS,
  type McpClient,
} from '../../../../../protocol/client-snippets.ts';
import { endpointAt } from '../../state/home.ts';
import { hubStatus } from '../../state/hub-client.ts';
import { Tokens } from '../../state/tokens.ts';
import { launcherPath } from '../launcher.ts';
import type { Machine } from '../machine.ts';
import { ensureLaunchers } from '../register.ts';
import { preferredPort } from '../registration.ts';
import { ConfigFile, configPath } from './config-file.ts';
import { toolsetsOf } from './entry.ts';

export interface ConnectOptions {
  home: string;
  machine: Machine;
  /** A URL and token in place of the stdio form. */
  http?: boolean;
  /** Opt-in toolsets, separated by commas. Left out, an entry keeps those that it has. */
  tools?: string;
}

const ALIASES: Record<string, McpClient['id']> = { claude: 'claude-code', code: 'vscode' };

export function clientByName(name: string): McpClient {
  const bare = (text: string): string => text.toLowerCase().replace(/[^a-z]/g, '');
  const client = MCP_CLIENTS.find(
    (each) => [bare(each.id), bare(each.name)].includes(bare(name)) || each.id === ALIASES[name],
  );
  if (client) return client;
  const known = MCP_CLIENTS.map(({ id }) => id).join(', ');
  throw new Error(`"${name}" is not a client that Tabduct knows. Use ${known}. Any other can run \`tabduct mcp\`.`);
}

/** Mints the client's token and writes its entry. Returns the config's path. */
export async function connect(client: McpClient, options: ConnectOptions): Promise<string> {
  const path = configPath(client, options.machine);
  const tokens = new Tokens(options.home);
  const hadToken = await hasToken(tokens, client.id);
  try {
    const connection = await prepare(client, options);
    // Read only now, with no wait before the write: a client that is running saves its config too.
    const config = new ConfigFile(path, client);
    const entry = clientEntry(client, withToolsets(connection, options.tools ?? toolsetsOf(config.entry ?? {})));
    if (entry) config.setEntry(entry);
  } catch (error) {
    if (!hadToken && (await hasToken(tokens, client.id))) await tokens.revoke(client.id);
    throw error;
  }
  return path;
}

/** Text to paste. The token is minted, so that the text works; the client's config is not read. */
export async function snippet(client: McpClient, options: ConnectOptions): Promise<string> {
  return clientSnippet(client, withToolsets(await prepare(client, options), options.tools));
}

/** Revokes first, so that access ends even where the config cannot be edited. Returns whether there was anything to undo. */
export async function disconnect(client: McpClient, { home, machine }: ConnectOptions): Promise<boolean> {
  const tokens = new Tokens(home);
  const hadToken = await hasToken(tokens, client.id);
  if (hadToken) await tokens.revoke(client.id);
  const config = new ConfigFile(configPath(client, machine), client);
  config.removeEntry();
  return hadToken || config.entry !== undefined;
}

export async function hasToken(tokens: Tokens, name: string): Promise<boolean> {
  return (await tokens.list()).some((token) => token.name.toLowerCase() === name.toLowerCase());
}

export async function currentEndpoint(home: string): Promise<string> {
  return (await hubStatus(home))?.endpoint ?? endpointAt(preferredPort(home));
}

function withToolsets(connection: Connection, tools?: string): Connection {
  if (!tools) return connection;
  if ('url' in connection) return { ...connection, url: `${connection.url}?tools=${tools}` };
  return { ...connection, args: [...connection.args, '--tools', tools] };
}

async function prepare(client: McpClient, { home, machine, http }: ConnectOptions): Promise<Connection> {
  if (http && !client.http) throw new Error(`${client.name} speaks only stdio. Leave out --http.`);
  const { name, secret } = await new Tokens(home).ensure(client.id);
  if (http) return { url: await currentEndpoint(home), token: secret };
  ensureLaunchers({ home, machine });
  const launcher = launcherPath(home, 'tabduct', machine.system);
  const args = ['mcp', '--agent', name];
  // Clients start servers without a shell, which a .cmd file needs. `call` keeps cmd from stripping the path's quotes.
  return machine.system === 'windows'
    ? { command: 'cmd', args: ['/d', '/c', 'call', launcher, ...args] }
    : { command: launcher, args };
}
