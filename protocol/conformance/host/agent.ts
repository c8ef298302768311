import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { Client as LegacyClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as LegacyTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { Client as Connection } from 'undici';
import type { CallResult, HelloResult } from '../../generated/types.ts';
import { isCallResult } from '../../generated/validators.js';
import { background, expect, show, within } from '../check.ts';

export const ERAS = ['2026', '2025'] as const;
export type Era = (typeof ERAS)[number];

export interface CallOptions {
  signal?: AbortSignal;
  onprogress?(progress: { progress: number; message?: string }): void;
  patienceMs?: number;
}

/** An MCP client from the official SDK of its era. */
export class Agent {
  private constructor(
    private readonly client: Client | LegacyClient,
    private readonly patienceMs: number,
  ) {}

  static async connect({ endpoint, token }: HelloResult, era: Era, name: string, patienceMs: number): Promise<Agent> {
    const url = new URL(endpoint);
    const options = { requestInit: { headers: { authorization: `Bearer ${token}` } } };
    const info = { name, version: '1' };
    const client =
      era === '2026'
        ? new Client(info, { versionNegotiation: { mode: { pin: '2026-07-28' } } })
        : new LegacyClient(info);
    const connecting =
      client instanceof Client
        ? client.connect(new StreamableHTTPClientTransport(url, options))
        : client.connect(new LegacyTransport(url, options));
    await within(patienceMs, 'an answer', connecting).catch(async (error: Error) => {
      await client.close();
      throw new Error(`A ${era} client could not connect: ${error.message}`);
    });
    return new Agent(client, patienceMs);
  }

  async tools(): Promise<{ name: string; description?: string; inputSchema: Record<string, unknown> }[]> {
    return (await this.client.listTools({}, { timeout: this.patienceMs })).tools;
  }

  call(name: string, args: Record<string, unknown> = {}, options: CallOptions = {}): Promise<CallResult> {
    const { client } = this;
    const params = { name, arguments: args };
    const pending =
      client instanceof Client ? client.callTool(params, options) : client.callTool(params, undefined, options);
    const checked = within<unknown>(options.patienceMs ?? this.patienceMs, `the result of ${name}`, pending).then(
      (result) => {
        if (isCallResult(result)) return result;
        throw new Error(`The result of ${name} is malformed: ${show(result)}`);
      },
    );
    return background(checked);
  }

  close(): Promise<void> {
    return this.client.close();
  }
}

export interface RawReply {
  status: number;
  session?: string;
}

export const INITIALIZE = JSON.stringify({
  jsonrpc: '2.0',
  id: 1,
  method: 'initialize',
  params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'conformance', version: '1' } },
});

/** A POST with headers that no SDK would send. A header set to undefined is left out. */
export async function post(
  { endpoint, token }: HelloResult,
  headers: Record<string, string | undefined>,
  body: string,
  patienceMs: number,
): Promise<RawReply> {
  const { origin, pathname } = new URL(endpoint);
  const connection = new Connection(origin, { headersTimeout: patienceMs, bodyTimeout: patienceMs });
  try {
    const response = await connection.request({
      path: pathname,
      method: 'POST',
      body,
      headers: {
        accept: 'application/json, text/event-stream',
        'content-type': 'application/json',
        authorization: `Bearer ${token}`,
        ...headers,
      },
    });
    await response.body.dump();
    const session = response.headers['mcp-session-id'];
    expect(!Array.isArray(session), 'The response has several session ids.');
    return { status: response.statusCode, session };
  } finally {
    await connection.destroy();
  }
}
