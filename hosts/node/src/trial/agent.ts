import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';

export interface Reply {
  text: string;
  isError: boolean;
  /** The error's code, such as TAB_NOT_FOUND. */
  code?: string;
  /** `data` is base64. */
  images: { data: string; mimeType: string }[];
}

export interface Access {
  endpoint: string;
  token: string;
}

export function requestInitFor(token: string): RequestInit {
  return { headers: { Authorization: `Bearer ${token}` } };
}

/** An MCP client of the 2026-07-28 revision. */
export async function connectClient({ endpoint, token }: Access, name: string): Promise<Client> {
  const client = new Client({ name, version: '1' }, { versionNegotiation: { mode: 'auto' } });
  await client.connect(new StreamableHTTPClientTransport(new URL(endpoint), { requestInit: requestInitFor(token) }));
  return client;
}

export function toReply({ content, isError = false }: Awaited<ReturnType<Client['callTool']>>): Reply {
  const text = content.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n');
  const images = content.filter((part) => part.type === 'image');
  return { text, isError, code: isError ? /^([A-Z_]+):/m.exec(text)?.[1] : undefined, images };
}

export function textOf(tool: string, { text, isError }: Reply): string {
  if (isError) throw new Error(`${tool} failed: ${text}`);
  return text;
}

/** The ref on the first line of an outline that has one and matches. */
export function refIn(outline: string, pattern: string | RegExp): string {
  for (const line of outline.split('\n')) {
    const ref = /\[([a-z\d:.]*e\d+)\]/.exec(line)?.[1];
    if (ref && (typeof pattern === 'string' ? line.includes(pattern) : pattern.test(line))) return ref;
  }
  throw new Error(`No line with a ref matches ${pattern} in:\n${outline}`);
}
