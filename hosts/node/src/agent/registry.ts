import { messageOf } from '../../../../protocol/wire/errors.ts';
import { isRecord } from '../../../../protocol/wire/json.ts';
import { Problem } from '../state/problem.ts';

export const DEFAULT_REGISTRY = 'https://cdn.agentclientprotocol.com/registry/v1/latest/registry.json';
const MAX_INDEX_BYTES = 16 * 1024 * 1024;
const LOOPBACK = ['127.0.0.1', 'localhost', '[::1]'];

interface Start {
  args?: string[];
  env?: Record<string, string>;
}

export interface Binary extends Start {
  archive: string;
  cmd: string;
  sha256?: string;
}

export interface RegistryAgent {
  id: string;
  name: string;
  version: string;
  distribution: {
    binary?: Record<string, Binary | undefined>;
    npx?: Start & { package: string };
    uvx?: Start & { package: string };
  };
}

const isAgent = (value: unknown): value is RegistryAgent =>
  isRecord(value) && [value.id, value.name].every((text) => typeof text === 'string') && isRecord(value.distribution);

/** The registry's name for this kind of computer. */
export function platformKey(): string {
  const processors: Record<string, string> = { x64: 'x86_64', arm64: 'aarch64' };
  return `${process.platform === 'win32' ? 'windows' : process.platform}-${processors[process.arch] ?? process.arch}`;
}

export async function lookUp(registry: string, id: string): Promise<RegistryAgent> {
  const bytes = await download(registry, MAX_INDEX_BYTES);
  const index: unknown = await new Response(bytes).json().catch(() => undefined);
  if (!isRecord(index) || !Array.isArray(index.agents)) {
    throw new Problem(`${registry} is not an ACP registry.`, 'Check the address, and any proxy on the way.');
  }
  const agents = index.agents.filter(isAgent);
  const agent = agents.find((each) => each.id === id);
  if (agent) return agent;
  throw new Problem(
    `The registry has no agent ${JSON.stringify(id)}.`,
    `It has: ${agents.map((each) => each.id).join(', ')}.`,
  );
}

/** What comes this way is run, so it comes over HTTPS. */
export async function download(address: string, maxBytes: number): Promise<Buffer> {
  const checkScheme = (url: string): void => {
    const { protocol, hostname } = new URL(url);
    if (protocol !== 'https:' && !(protocol === 'http:' && LOOPBACK.includes(hostname)))
      throw new Error('it is not HTTPS');
  };
  try {
    checkScheme(address);
    const response = await fetch(address);
    checkScheme(response.url);
    if (!response.ok || !response.body) throw new Error(`HTTP ${response.status}`);
    const pieces: Uint8Array[] = [];
    let size = 0;
    for await (const piece of response.body) {
      size += piece.length;
      if (Math.max(size, Number(response.headers.get('content-length'))) > maxBytes)
        throw new Error(`it is larger than ${maxBytes / 1024 / 1024} MiB`);
      pieces.push(piece);
    }
    return Buffer.concat(pieces);
  } catch (error) {
    const cause = messageOf(error instanceof Error && error.cause ? error.cause : error);
    throw new Problem(
      `${address} could not be downloaded: ${cause}.`,
      'Check your connection, or install the agent yourself and run `tabduct agent add`.',
    );
  }
}
