import { Problem } from '../../state/problem.ts';

export const PROVIDER_IDS = ['anthropic', 'openai', 'openrouter', 'ollama', 'compatible'] as const;
export type ProviderId = (typeof PROVIDER_IDS)[number];

interface Provider {
  name: string;
  baseUrl?: string;
  needsKey: boolean;
  /** In tokens, for a model whose size the provider does not list. Ollama is asked for this size. */
  contextSize: number;
}

export const PROVIDERS: Record<ProviderId, Provider> = {
  anthropic: { name: 'Anthropic', baseUrl: 'https://api.anthropic.com/v1', needsKey: true, contextSize: 200_000 },
  openai: { name: 'OpenAI', baseUrl: 'https://api.openai.com/v1', needsKey: true, contextSize: 128_000 },
  openrouter: { name: 'OpenRouter', baseUrl: 'https://openrouter.ai/api/v1', needsKey: true, contextSize: 128_000 },
  ollama: { name: 'Ollama', baseUrl: 'http://127.0.0.1:11434', needsKey: false, contextSize: 32_768 },
  compatible: { name: 'OpenAI-compatible', needsKey: false, contextSize: 128_000 },
};

/** A provider that the user has set up. */
export interface Account {
  provider: ProviderId;
  baseUrl: string;
  key?: string;
  /** A model to offer first, whether the provider lists it or not. */
  model?: string;
  contextSize?: number;
  fromEnvironment?: boolean;
}

export interface Model {
  account: Account;
  /** As the provider knows it. */
  id: string;
  name: string;
  contextSize: number;
}

export const SET_UP_MODELS = 'Open Models in the side panel, or run `tabduct model add`.';

/** The name by which options and settings refer to a model. */
export const modelKey = ({ account, id }: Model): string => `${account.provider}/${id}`;

export function parseProvider(text: string): ProviderId {
  const provider = PROVIDER_IDS.find((id) => id === text.toLowerCase());
  if (provider) return provider;
  throw new Problem(`There is no provider ${JSON.stringify(text.slice(0, 20))}.`, `Use ${PROVIDER_IDS.join(', ')}.`);
}

/** Accepts a key as it is pasted from a page, a header or an env file. */
export function parseKey(text: string): string {
  const key = text
    .trim()
    .replace(/^(?:export\s+)?[A-Z_]+KEY\s*=\s*/, '')
    .replace(/^["'“‘](.*)["'”’]$/, '$1')
    .replace(/^Bearer\s+/i, '');
  if (/^[!-~]{1,4096}$/.test(key)) return key;
  throw new Problem('The key holds a space, a line break or a character outside ASCII.', 'Copy it again, in UTF-8.');
}

/** Accepts an address with no scheme, or with the endpoint's path at its end. */
export function parseBaseUrl(text: string, provider: ProviderId): string {
  const written = text.trim().replace(/^["'](.*)["']$/, '$1');
  const scheme = /^(?:localhost|[\d.]+|\[.*\])(?:[:/]|$)/.test(written) ? 'http' : 'https';
  const url = URL.parse(written.includes('://') ? written : `${scheme}://${written}`);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search) {
    throw new Problem(
      'The base URL must be an http or https address with no password or query.',
      'Write it like https://api.example.com/v1.',
    );
  }
  const path = url.pathname.replace(/(?:\/(?:chat\/completions|responses|messages))?\/*$/, '');
  return url.origin + (provider === 'ollama' ? path.replace(/\/(?:api|v1)$/, '') : path || '/v1');
}
