import { accessSync, constants, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import writeFile from 'write-file-atomic';
import { type Entry, MCP_CLIENTS, type McpClient, SERVER_NAME } from '../../../../../protocol/client-snippets.ts';
import { messageOf } from '../../../../../protocol/wire/errors.ts';
import { isRecord } from '../../../../../protocol/wire/json.ts';
import { findOnPath, type Machine, settingsDir } from '../machine.ts';
import type { Table } from './config-format.ts';
import { jsonFormat } from './json-format.ts';
import { tomlFormat } from './toml-format.ts';

const FORMATS = { json: jsonFormat, toml: tomlFormat };
const COMMANDS: Record<string, string> = { 'claude-code': 'claude', vscode: 'code' };
/** The fields that say how to reach a server. Any other field of an old entry is the user's, and is kept. */
const CONNECTION_FIELDS = [
  'type',
  'command',
  'args',
  'url',
  'httpUrl',
  'headers',
  'http_headers',
  'env_http_headers',
  'bearer_token_env_var',
];
const STDIO_FIELDS = ['env', 'env_vars', 'environment', 'cwd'];

export function configPath({ id }: McpClient, machine: Machine): string {
  const { env, userHome } = machine;
  const openCode = join(env.XDG_CONFIG_HOME || join(userHome, '.config'), 'opencode', 'opencode.json');
  const paths: Record<McpClient['id'], string> = {
    'claude-code': join(env.CLAUDE_CONFIG_DIR || userHome, '.claude.json'),
    codex: join(env.CODEX_HOME || join(userHome, '.codex'), 'config.toml'),
    cursor: join(userHome, '.cursor', 'mcp.json'),
    vscode: join(settingsDir(machine), 'Code', 'User', 'mcp.json'),
    gemini: join(env.GEMINI_CLI_HOME || userHome, '.gemini', 'settings.json'),
    opencode: existsSync(`${openCode}c`) ? `${openCode}c` : openCode,
    'claude-desktop': join(settingsDir(machine), 'Claude', 'claude_desktop_config.json'),
  };
  return paths[id];
}

export function installedClients(machine: Machine): McpClient[] {
  return MCP_CLIENTS.filter((client) => {
    const path = configPath(client, machine);
    const ownFolder = dirname(path) !== machine.userHome && existsSync(dirname(path));
    return ownFolder || existsSync(path) || findOnPath(COMMANDS[client.id] ?? client.id, machine);
  });
}

/** One client's config, read and parsed. The constructor throws, with the cause, when it cannot be. */
export class ConfigFile {
  private readonly text: string;
  private readonly value: Table;

  constructor(
    readonly path: string,
    private readonly client: McpClient,
  ) {
    this.text = this.read();
    try {
      this.value = this.parse(this.text);
    } catch (error) {
      throw new Error(
        `${path} cannot be parsed (${messageOf(error)}). It was left as it is: correct it and try again.`,
      );
    }
  }

  /** Tabduct's entry, if there is one. */
  get entry(): Table | undefined {
    return this.entryOf(this.value);
  }

  setEntry(entry: Entry): void {
    const isHttp = 'url' in entry;
    const dropped = isHttp ? [...CONNECTION_FIELDS, ...STDIO_FIELDS] : CONNECTION_FIELDS;
    const usersOwn = Object.entries(this.entry ?? {}).filter(([field]) => !dropped.includes(field));
    // An HTTP entry holds the token, so the file becomes private.
    this.write(this.edited({ ...entry, ...Object.fromEntries(usersOwn) }), isHttp);
  }

  removeEntry(): void {
    if (this.entry) this.write(this.edited(undefined), false);
  }

  private read(): string {
    if (!existsSync(this.path)) return '';
    const bytes = readFileSync(this.path);
    try {
      // This drops a byte order mark, which is not written back: Gemini CLI refuses to start with one.
      return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    } catch {
      throw new Error(`${this.path} is not UTF-8 text. It was left as it is: save it as UTF-8 and try again.`);
    }
  }

  private parse(text: string): Table {
    const value = FORMATS[this.client.format].parse(text);
    if (!isRecord(value)) throw new Error('its top level is not an object');
    if (!isRecord(value[this.client.key] ?? {})) throw new Error(`"${this.client.key}" is not an object`);
    return value;
  }

  private entryOf(value: Table): Table | undefined {
    const servers = value[this.client.key];
    return isRecord(servers) && isRecord(servers[SERVER_NAME]) ? servers[SERVER_NAME] : undefined;
  }

  /** The new text, proved by parsing it to differ from the old in Tabduct's entry alone. */
  private edited(entry: Table | undefined): string {
    const { format, key } = this.client;
    const text = FORMATS[format].edit(this.text, key, entry);
    const withEntry = (value: Table, own: Table | undefined): unknown =>
      structuredClone({ ...value, [key]: { ...(isRecord(value[key]) && value[key]), [SERVER_NAME]: own } });
    try {
      const after = this.parse(text);
      if (isDeepStrictEqual(withEntry(after, this.entryOf(after)), withEntry(this.value, entry))) return text;
    } catch {
      // Reported below, as for an edit that parses to the wrong thing.
    }
    const shape = format === 'toml' ? 'as an inline table or dotted keys' : 'or its entry twice';
    throw new Error(
      `${this.path} has "${key}" ${shape}, which Tabduct cannot edit safely. It was left as it is: edit it by hand (\`tabduct connect ${this.client.id} --print\` shows the entry).`,
    );
  }

  private write(text: string, holdsToken: boolean): void {
    try {
      mkdirSync(dirname(this.path), { recursive: true });
      // Creating the file first follows a link whose target is missing, where an atomic write would replace the link.
      if (!existsSync(this.path)) writeFileSync(this.path, '', { mode: 0o600 });
      accessSync(this.path, constants.W_OK);
      writeFile.sync(this.path, text, holdsToken ? { mode: 0o600 } : {});
    } catch (error) {
      throw new Error(
        `${this.path} cannot be written (${messageOf(error)}). \`tabduct connect ${this.client.id} --print\` shows the entry.`,
      );
    }
  }
}
