/** How each MCP client is told about Tabduct. Shared by `tabduct connect` and the extension's Settings page. */

export const SERVER_NAME = 'tabduct';

export type Connection = { url: string; token: string } | { command: string; args: string[] };

export type Entry = Record<string, string | string[] | Record<string, string>>;

export interface McpClient {
  /** The name that `tabduct connect` takes. */
  id: 'claude-code' | 'codex' | 'cursor' | 'vscode' | 'gemini' | 'opencode' | 'claude-desktop';
  name: string;
  /** The user-level config, as a person would look for it. */
  file: string;
  format: 'json' | 'toml';
  /** The key under which the config lists its servers. */
  key: string;
  /** Missing where the client speaks only stdio. */
  http?: (url: string, headers: Record<string, string>) => Entry;
  stdio: (command: string, args: string[]) => Entry;
}

const plainStdio = (command: string, args: string[]): Entry => ({ command, args });
const typedStdio = (command: string, args: string[]): Entry => ({ type: 'stdio', command, args });
const typedHttp = (url: string, headers: Record<string, string>): Entry => ({ type: 'http', url, headers });

export const MCP_CLIENTS: McpClient[] = [
  {
    id: 'claude-code',
    name: 'Claude Code',
    file: '~/.claude.json',
    format: 'json',
    key: 'mcpServers',
    http: typedHttp,
    stdio: typedStdio,
  },
  {
    id: 'codex',
    name: 'Codex',
    file: '~/.codex/config.toml',
    format: 'toml',
    key: 'mcp_servers',
    http: (url, headers) => ({ url, http_headers: headers }),
    stdio: plainStdio,
  },
  {
    id: 'cursor',
    name: 'Cursor',
    file: '~/.cursor/mcp.json',
    format: 'json',
    key: 'mcpServers',
    http: (url, headers) => ({ url, headers }),
    stdio: plainStdio,
  },
  {
    id: 'vscode',
    name: 'VS Code',
    file: 'Code/User/mcp.json',
    format: 'json',
    key: 'servers',
    http: typedHttp,
    stdio: typedStdio,
  },
  {
    id: 'gemini',
    name: 'Gemini CLI',
    file: '~/.gemini/settings.json',
    format: 'json',
    key: 'mcpServers',
    http: typedHttp,
    stdio: plainStdio,
  },
  {
    id: 'opencode',
    name: 'OpenCode',
    file: '~/.config/opencode/opencode.json',
    format: 'json',
    key: 'mcp',
    http: (url, headers) => ({ type: 'remote', url, headers }),
    stdio: (command, args) => ({ type: 'local', command: [command, ...args] }),
  },
  {
    id: 'claude-desktop',
    name: 'Claude Desktop',
    file: 'Claude/claude_desktop_config.json',
    format: 'json',
    key: 'mcpServers',
    stdio: plainStdio,
  },
];

/** Tabduct's entry in the client's list of servers. A client that speaks only stdio has none for a URL. */
export function clientEntry(client: McpClient, connection: Connection): Entry | undefined {
  if ('command' in connection) return client.stdio(connection.command, connection.args);
  return client.http?.(connection.url, { Authorization: `Bearer ${connection.token}` });
}

/** Text to paste into `client.file`. Given a URL, a client that speaks only stdio gets `tabduct mcp`. */
export function clientSnippet(client: McpClient, connection: Connection): string {
  const entry = clientEntry(client, connection) ?? client.stdio('tabduct', ['mcp']);
  if (client.format === 'json') return JSON.stringify({ [client.key]: { [SERVER_NAME]: entry } }, null, 2);
  return tomlTable(client.key, entry);
}

function tomlTable(key: string, entry: Entry): string {
  const lines = Object.entries(entry).map(([name, value]) => `${name} = ${tomlValue(value)}`);
  return [`[${key}.${SERVER_NAME}]`, ...lines].join('\n');
}

/** A JSON string is a valid TOML string. */
function tomlValue(value: Entry[string]): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(tomlValue).join(', ')}]`;
  const fields = Object.entries(value).map(([name, text]) => `${name} = ${tomlValue(text)}`);
  return `{ ${fields.join(', ')} }`;
}
