import type { McpServer } from '@agentclientprotocol/sdk/unstable';
import {
  Client,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Tool,
  type Transport,
} from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { jsonSchema, type ToolSet } from 'ai';
import { SERVER_NAME } from '../../../../protocol/client-snippets.ts';
import { messageOf } from '../../../../protocol/wire/errors.ts';
import { Problem } from '../state/problem.ts';
import { VERSION } from '../state/version.ts';
import { type Reply, toReply } from '../trial/agent.ts';
import { withoutKey } from './models/failure.ts';
import type { Server } from './servers.ts';

const CONNECT_MS = 20_000;
const CALL_MS = 5 * 60_000;
/** Tabduct bounds its own results. Other servers may not. */
const MAX_RESULT_CHARS = 100_000;
const MAX_NAME = 64;

export interface ServedTool {
  /** Tabduct's tools answer to its gate. Any other could carry a page's content elsewhere, so the user is asked. */
  isTabducts: boolean;
  readsOnly: boolean;
  call(input: Record<string, unknown>, signal: AbortSignal): Promise<Reply>;
}

/** The tools of all MCP servers of one session, under names that every provider accepts. */
export class Toolbox {
  /** Fixed once opened, since a change would void the provider's cache. */
  readonly declared: ToolSet = {};
  readonly instructions: string[] = [];
  /** One sentence for each further server that did not start. */
  readonly faults: string[] = [];
  private readonly tools = new Map<string, ServedTool>();
  private readonly clients: Client[] = [];

  async open(servers: Record<string, Server>, cwd: string): Promise<void> {
    const connecting = Object.entries(servers).map(async ([name, server]) => {
      try {
        return [{ name, server, ...(await this.connect(name, server, cwd)) }];
      } catch (error) {
        const fault = `The MCP server "${name}" did not start: ${describe(error, server)}`;
        if (name === SERVER_NAME) throw new Problem(fault, 'Run `tabduct doctor`.');
        this.faults.push(fault);
        return [];
      }
    });
    for (const { name, server, client, tools } of (await Promise.all(connecting)).flat()) {
      const said = client.getInstructions();
      if (said) this.instructions.push(`About the tools of ${name}: ${said}`);
      for (const tool of tools) this.add(tool, name, server, client);
    }
  }

  get(name: string): ServedTool | undefined {
    return this.tools.get(name);
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.clients.map((client) => client.close()));
  }

  private async connect(name: string, server: Server, cwd: string): Promise<{ client: Client; tools: Tool[] }> {
    const options = name === SERVER_NAME ? ({ versionNegotiation: { mode: 'auto' } } as const) : {};
    const client = new Client({ name: 'tabduct-builtin', version: VERSION }, options);
    this.clients.push(client);
    await client.connect(transportTo(server, cwd), { timeout: CONNECT_MS });
    return { client, tools: (await client.listTools(undefined, { timeout: CONNECT_MS })).tools };
  }

  private add(tool: Tool, serverName: string, server: Server, client: Client): void {
    const isTabducts = serverName === SERVER_NAME;
    // The chat allows by itself what is named like a tool of Tabduct's.
    const foreign = `${serverName}__${tool.name}`.replace(new RegExp(SERVER_NAME, 'gi'), 'tool');
    const wanted = (isTabducts ? tool.name : foreign).replace(/[^\w-]/g, '_').slice(0, MAX_NAME);
    const name = this.tools.has(wanted) ? `${wanted.slice(0, MAX_NAME - 5)}_${this.tools.size}` : wanted;
    const schema: object = { properties: {}, ...tool.inputSchema };
    this.declared[name] = { description: tool.description, inputSchema: jsonSchema(schema) };
    this.tools.set(name, {
      isTabducts,
      readsOnly: tool.annotations?.readOnlyHint === true,
      async call(input, signal) {
        try {
          const result = await client.callTool({ name: tool.name, arguments: input }, { signal, timeout: CALL_MS });
          const reply = toReply(result);
          const text = reply.text || JSON.stringify(result.structuredContent ?? result.content.filter(isNoImage));
          const cut = !isTabducts && text.length > MAX_RESULT_CHARS;
          return {
            ...reply,
            text: cut ? `${text.slice(0, MAX_RESULT_CHARS).toWellFormed()}\n[The rest was cut.]` : text,
          };
        } catch (error) {
          const cause = signal.aborted ? 'The user stopped the call.' : `The call failed: ${describe(error, server)}.`;
          return { text: `${cause} It may have run: check before you repeat it.`, isError: true, images: [] };
        }
      },
    });
  }
}

const isNoImage = ({ type }: { type: string }): boolean => type !== 'image';

/** In the form in which the user names a server. */
export function fromAcp(server: McpServer): [string, Server][] {
  const table = (pairs: { name: string; value: string }[]): Record<string, string> =>
    Object.fromEntries(pairs.map(({ name, value }) => [name, value]));
  if ('command' in server) return [[server.name, { ...server, env: table(server.env) }]];
  return 'url' in server ? [[server.name, { ...server, headers: table(server.headers) }]] : [];
}

/** A command gets only the SDK's short list of safe variables and its own, so no provider's key. */
function transportTo(server: Server, cwd: string): Transport {
  if ('command' in server) return new StdioClientTransport({ ...server, cwd, stderr: 'ignore' });
  const Kind = server.type === 'sse' ? SSEClientTransport : StreamableHTTPClientTransport;
  return new Kind(new URL(server.url), { requestInit: { headers: server.headers } });
}

function describe(error: unknown, server: Server): string {
  const secrets = Object.values('url' in server ? server.headers : server.env);
  return secrets.reduce((text, secret) => withoutKey(text, secret), messageOf(error)).slice(0, 400);
}
