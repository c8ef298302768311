import { isRecord } from '../../../../../protocol/wire/json.ts';
import { Problem } from '../../state/problem.ts';
import { type Account, PROVIDERS, SET_UP_MODELS } from './providers.ts';

/** passing: the same request may work later. too_long, no_images: a changed one may. */
export type FailureKind = 'passing' | 'too_long' | 'no_images' | 'lasting';

const MAX_DETAIL = 400;
const KEY_FRAGMENT = 8;
const TOO_LONG =
  /context.(?:length|window|size|limit)|(?:prompt|input) is too long|too many tokens|maximum (?:model length|number of tokens)/i;

/** A request to a provider that failed. It holds no key, so it may be shown and logged. */
export class ModelFailure extends Problem {
  constructor(
    message: string,
    fix: string,
    readonly kind: FailureKind,
    readonly status?: number,
    readonly retryAfterMs?: number,
  ) {
    super(message, fix);
  }
}

/** Providers repeat a wrong key in their errors, whole or in part. Every word with a piece of it goes. */
export function withoutKey(text: string, key = ''): string {
  const size = Math.min(KEY_FRAGMENT, key.length);
  // Local servers get placeholders such as "x", which would take most words with them.
  if (size < 4) return text;
  const pieces = Array.from({ length: key.length - size + 1 }, (_, at) => key.slice(at, at + size));
  return text.replace(/\S+/g, (word) => (pieces.some((piece) => word.includes(piece)) ? '[key]' : word));
}

/** Takes what the SDK throws, what a stream reports, or a failed response in the SDK's shape. */
export function toFailure(error: unknown, account: Account): ModelFailure {
  if (error instanceof ModelFailure) return error;
  if (error instanceof Error && error.cause instanceof ModelFailure) return error.cause;
  const { statusCode, code, responseHeaders } = isRecord(error) ? error : {};
  const status = [statusCode, code].find((value): value is number => typeof value === 'number' && value >= 300);
  const detail = withoutKey(detailOf(error).slice(0, 20 * MAX_DETAIL), account.key).slice(0, MAX_DETAIL);
  const server = account.provider === 'compatible' ? new URL(account.baseUrl).host : PROVIDERS[account.provider].name;
  const cause = status ? `${server} answered ${status}` : `The request to ${server} failed`;
  const [kind, fix] = classify(status, detail, account);
  const message = `${cause}: ${detail.replace(/[.\s]*$/, '')}.`;
  return new ModelFailure(message, fix, kind, status, retryAfterOf(responseHeaders));
}

function classify(status: number | undefined, detail: string, { baseUrl }: Account): [FailureKind, string] {
  if (status === 401 || status === 403) return ['lasting', `Check the key. ${SET_UP_MODELS}`];
  if (status === 402 || /insufficient_quota|current quota|credit balance/i.test(detail)) {
    return ['lasting', 'Check your credit with the provider.'];
  }
  if (status === 429) return ['passing', 'Wait a while, or choose another model.'];
  if (status === 413 || TOO_LONG.test(detail)) {
    return ['too_long', 'Start a new chat, or choose a model with a larger context.'];
  }
  if (status && /\b(?:image|vision|multimodal|pdf)/i.test(detail))
    return ['no_images', 'Choose a model that reads images.'];
  if (/ECONNREFUSED|ENOTFOUND|redirect|certificate/i.test(detail) && !status) {
    return ['lasting', `Check that ${baseUrl} is right and can be reached.`];
  }
  if (!status || status >= 500 || status === 408) return ['passing', 'Try again, or choose another model.'];
  return ['lasting', `Check the model and the base URL. ${SET_UP_MODELS}`];
}

/** The provider's own words, or else the deepest cause. */
function detailOf(error: unknown): string {
  if (!isRecord(error)) return String(error);
  if (typeof error.responseBody === 'string' && error.responseBody.startsWith('{')) {
    try {
      return detailOf(JSON.parse(error.responseBody));
    } catch {
      return error.responseBody;
    }
  }
  const inner = error.error ?? error.cause;
  return inner ? detailOf(inner) : String(error.message || error.detail || error.code || 'no reason was given');
}

/** RFC 9110, section 10.2.3: seconds or a date. */
function retryAfterOf(headers: unknown): number | undefined {
  const value = isRecord(headers) ? headers['retry-after'] : undefined;
  if (typeof value !== 'string') return undefined;
  const ms = /^[\d.]+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}
