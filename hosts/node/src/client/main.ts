import { randomUUID } from 'node:crypto';
import type { Client, ClientOptions, Reply } from './api.js';
import { callTool, errorCodeOf, textOf } from './call-tool.ts';

export class TabductError extends Error {
  override readonly name = 'TabductError';

  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

export function createClient(options: ClientOptions = {}): Client {
  const settings = { ...options, conversation: options.conversation ?? randomUUID() };
  return {
    async call(tool: string, args: unknown, { signal }: { signal?: AbortSignal } = {}): Promise<Reply> {
      const result = await callTool(tool, args ?? {}, settings, signal);
      if (result.isError) throw new TabductError(errorCodeOf(result), textOf(result));
      const images = result.content.flatMap((part) =>
        part.type === 'image' ? [{ data: Buffer.from(part.data, 'base64'), mimeType: part.mimeType }] : [],
      );
      return { text: textOf(result), images };
    },
  };
}
