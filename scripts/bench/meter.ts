import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';

export interface Reply {
  text: string;
  images: number;
}

export interface Cost {
  ms: number;
  calls: number;
  /** What the model writes and reads: tool names, arguments and result text. */
  tokens: number;
}

type Send = (tool: string, args: Record<string, unknown>) => Promise<Reply>;

export const tokensIn = (text: string): number => countTokens(text, { disallowedSpecial: new Set() });

/** Makes a contender's calls and adds up what they cost. Only the time inside calls counts. */
export class Meter {
  private ms = 0;
  private texts: string[] = [];

  constructor(private readonly send: Send) {}

  async call(tool: string, args: Record<string, unknown> = {}): Promise<Reply> {
    const reply = await this.timed(() => this.send(tool, args));
    this.texts.push(`${tool} ${JSON.stringify(args)}\n${reply.text}`);
    return reply;
  }

  async timed<T>(work: () => Promise<T>): Promise<T> {
    const start = performance.now();
    const value = await work();
    this.ms += performance.now() - start;
    return value;
  }

  async text(tool: string, args?: Record<string, unknown>): Promise<string> {
    return (await this.call(tool, args)).text;
  }

  /** Counting the tokens of a large page takes longer than reading it, so that is left until they are asked for. */
  async measure<T>(work: () => Promise<T>): Promise<{ value: T; ms: number; cost(): Cost }> {
    this.ms = 0;
    this.texts = [];
    const value = await work();
    const { ms, texts } = this;
    this.texts = [];
    return { value, ms, cost: () => ({ ms, calls: texts.length, tokens: tokensIn(texts.join('\n')) }) };
  }
}

export interface Connection {
  meter: Meter;
  /** The tool list and the server's instructions, which every conversation pays for. */
  catalogTokens: number;
  close(): Promise<void>;
}

/** One MCP client, the official SDK's, drives every contender. */
export async function connect(transport: Transport): Promise<Connection> {
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(transport);
  let { tools, nextCursor } = await client.listTools();
  while (nextCursor) {
    const page = await client.listTools({ cursor: nextCursor });
    [tools, nextCursor] = [[...tools, ...page.tools], page.nextCursor];
  }
  const catalog = tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
  const meter = new Meter(async (name, args) => {
    const result = await client.callTool({ name, arguments: args }, undefined, { timeout: 180_000 });
    const content: { type: string; text?: string }[] = Array.isArray(result.content) ? result.content : [];
    const text = content.map((part) => part.text ?? '').join('\n');
    if (result.isError) throw new Error(`${name} failed: ${text.slice(0, 500)}`);
    return { text, images: content.filter((part) => part.type === 'image').length };
  });
  const catalogTokens = tokensIn(JSON.stringify(catalog) + (client.getInstructions() ?? ''));
  return { meter, catalogTokens, close: () => client.close() };
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1] ?? Number.NaN;
}
