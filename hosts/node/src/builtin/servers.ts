import { join } from 'node:path';
import * as z from 'zod';
import { SERVER_NAME } from '../../../../protocol/client-snippets.ts';
import { messageOf } from '../../../../protocol/wire/errors.ts';
import { isRecord } from '../../../../protocol/wire/json.ts';
import { jsonFormat } from '../setup/clients/json-format.ts';
import { Problem } from '../state/problem.ts';
import { shapedFile } from '../state/shape.ts';
import type { StateFile } from '../state/state-file.ts';

const Strings = z.record(z.string(), z.coerce.string()).default({});
const Server = z.union([
  z.object({ command: z.string().min(1), args: z.array(z.coerce.string()).default([]), env: Strings }),
  z.object({ url: z.url({ protocol: /^https?$/ }), type: z.string().optional(), headers: Strings }),
]);
const Servers = z.record(z.string(), Server);
export type Server = z.infer<typeof Server>;
type Servers = z.infer<typeof Servers>;

const EXAMPLE =
  'Write it like {"mcpServers": {"notes": {"command": "npx", "args": ["notes-server"]}}}, or with a "url".';

/** The further MCP servers that the user has named. Their arguments, variables and headers may hold keys. */
export class NamedServers {
  private readonly file: StateFile<Servers>;

  constructor(home: string) {
    this.file = shapedFile(join(home, 'mcp-servers.json'), 1, Servers);
  }

  all(): Servers {
    return Servers.parse(this.file.read() ?? {});
  }

  /** Enough to know each by, and nothing secret. */
  summaries(): { name: string; target: string }[] {
    return Object.entries(this.all()).map(([name, server]) => ({
      name,
      target: 'url' in server ? new URL(server.url).origin : server.command,
    }));
  }

  /** Takes the JSON that a server's instructions give for other clients, and returns the names in it. */
  add(text: string): string[] {
    const added = parseServers(text);
    this.file.write({ ...this.all(), ...added });
    return Object.keys(added);
  }

  remove(name: string): void {
    const { [name]: removed, ...rest } = this.all();
    if (!removed) throw new Problem(`There is no MCP server ${JSON.stringify(name)}.`, 'Check the list.');
    this.file.write(rest);
  }
}

function parseServers(text: string): Servers {
  let parsed: unknown;
  try {
    parsed = jsonFormat.parse(text.trim().startsWith('"') ? `{${text}}` : text.trim());
  } catch (error) {
    throw new Problem(`That is not JSON (${messageOf(error)}).`, EXAMPLE);
  }
  const table = isRecord(parsed) ? (parsed.mcpServers ?? parsed.servers ?? parsed) : undefined;
  const entries = Object.entries(isRecord(table) ? table : {});
  if (entries.length === 0) throw new Problem('That names no server.', EXAMPLE);
  if (Server.safeParse(table).success) throw new Problem('The server has no name.', EXAMPLE);
  return Object.fromEntries(
    entries.map(([name, entry]) => {
      if (!/^[a-z\d][\w-]{0,23}$/i.test(name) || name.toLowerCase().includes(SERVER_NAME)) {
        const fix = `Use up to 24 letters, digits and hyphens, without "${SERVER_NAME}".`;
        throw new Problem(`A server cannot be named ${JSON.stringify(name.slice(0, 40))}.`, fix);
      }
      const { data: server } = Server.safeParse(entry);
      if (!server) throw new Problem(`"${name}" has no command and no http or https url.`, EXAMPLE);
      return [name, server];
    }),
  );
}
