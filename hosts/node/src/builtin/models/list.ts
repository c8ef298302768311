import { join } from 'node:path';
import * as z from 'zod';
import { Problem } from '../../state/problem.ts';
import { shapedFile } from '../../state/shape.ts';
import type { StateFile } from '../../state/state-file.ts';
import { ModelFailure, toFailure } from './failure.ts';
import { type Account, type Model, modelKey, PROVIDERS } from './providers.ts';

const FRESH_MS = 60 * 60_000;
const TIMEOUT_MS = 8000;
/** OpenAI's list does not say which models chat. */
const NOT_FOR_CHAT =
  /embed|whisper|tts|audio|realtime|transcribe|image|dall-e|sora|moderation|davinci|babbage|instruct/;

/** Lists start with the newest model, which may be the dearest or anyone's. These families are offered before it. */
const USUAL = /^(?:(?:anthropic\/)?claude-sonnet-[\d.-]+|gpt-[\d.]+)$/;

/** The fields of all providers' lists that matter here. */
const Entry = z.object({
  id: z.string().optional(),
  name: z.string().nullish(),
  display_name: z.string().nullish(),
  created: z.number().nullish(),
  max_input_tokens: z.number().nullish(),
  context_length: z.number().nullish(),
  max_model_len: z.number().nullish(),
  supported_parameters: z.array(z.string()).nullish(),
});
const Listing = z.union([
  z.object({ data: z.array(Entry) }).transform(({ data }) => data),
  z.object({ models: z.array(Entry) }).transform(({ models }) => models),
  z.array(Entry),
]);

const Cached = z.object({
  baseUrl: z.string(),
  time: z.number(),
  models: z.array(z.object({ id: z.string(), name: z.string(), contextSize: z.number().optional() })),
});
type Cached = z.infer<typeof Cached>;
type Listed = Cached['models'][number];

const cacheOf = (home: string, { provider }: Account): StateFile<Cached> =>
  shapedFile(join(home, 'model-lists', `${provider}.json`), 1, Cached);

/** Asks the provider, which also tries the key. */
export async function refreshModels(home: string, account: Account): Promise<Model[]> {
  const models = await download(account).catch((error: unknown) => {
    throw toFailure(error, account);
  });
  cacheOf(home, account).write({ baseUrl: account.baseUrl, time: Date.now(), models }, { fsync: false });
  return toModels(account, models);
}

/**
 * The last list stands in while a provider is down. Without it the user's chosen model would vanish, and a chat that
 * was meant for a local model would go to a hosted one.
 */
export async function modelsOf(home: string, account: Account): Promise<Model[]> {
  const cached = cacheOf(home, account).read();
  const known = cached?.baseUrl === account.baseUrl ? cached : undefined;
  // A server of the user's own gets new models at any time.
  const isHosted = PROVIDERS[account.provider].needsKey;
  if (known && isHosted && Date.now() - known.time < FRESH_MS) return toModels(account, known.models);
  try {
    return await refreshModels(home, account);
  } catch (error) {
    if (known || account.model) return toModels(account, known?.models ?? []);
    if (!(error instanceof ModelFailure && account.fromEnvironment && error.status === 404)) throw error;
    throw new Problem(`${account.baseUrl} has no list of models.`, 'Name the model in TABDUCT_OPENAI_MODEL.');
  }
}

/** The models of every account that has a list, and the failures of the others. */
export async function allModels(home: string, accounts: Account[]): Promise<{ models: Model[]; failures: unknown[] }> {
  const results = await Promise.allSettled(accounts.map((account) => modelsOf(home, account)));
  return {
    models: results.flatMap((result) => (result.status === 'fulfilled' ? result.value : [])),
    failures: results.flatMap((result) => (result.status === 'rejected' ? [result.reason] : [])),
  };
}

/** Names the provider only where there is more than one. */
export function choicesOf(models: Model[]): { value: string; name: string }[] {
  const several = new Set(models.map(({ account }) => account.provider)).size > 1;
  return models.map((model) => ({
    value: modelKey(model),
    name: several ? `${model.name} (${PROVIDERS[model.account.provider].name})` : model.name,
  }));
}

export function toModel(account: Account, { id, name = id, contextSize }: Partial<Listed> & { id: string }): Model {
  return {
    account,
    id,
    name,
    contextSize: account.contextSize ?? contextSize ?? PROVIDERS[account.provider].contextSize,
  };
}

function toModels(account: Account, listed: Listed[]): Model[] {
  const firstId = account.model ?? listed.find(({ id }) => USUAL.test(id))?.id;
  const first = firstId ? [listed.find(({ id }) => id === firstId) ?? { id: firstId }] : [];
  return [...first, ...listed.filter(({ id }) => id !== firstId)].map((each) => toModel(account, each));
}

async function download({ provider, baseUrl, key }: Account): Promise<Listed[]> {
  const path = provider === 'ollama' ? '/api/tags' : provider === 'anthropic' ? '/models?limit=1000' : '/models';
  const headers = new Headers(provider === 'anthropic' ? { 'anthropic-version': '2023-06-01' } : {});
  if (key && provider === 'anthropic') headers.set('x-api-key', key);
  else if (key) headers.set('authorization', `Bearer ${key}`);
  const response = await fetch(baseUrl + path, { headers, redirect: 'error', signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (!response.ok)
    throw { statusCode: response.status, message: response.statusText, responseBody: await response.text() };
  const { data: entries } = Listing.safeParse(await response.json().catch(() => undefined));
  if (!entries) throw new ModelFailure(`${baseUrl + path} is no list of models.`, 'Check the base URL.', 'lasting');
  if (provider === 'openai') entries.sort((a, b) => (b.created ?? 0) - (a.created ?? 0));
  return entries.flatMap((entry) => {
    const id = entry.id ?? entry.name;
    if (!id || entry.supported_parameters?.includes('tools') === false) return [];
    if (provider === 'openai' ? NOT_FOR_CHAT.test(id) : id.includes('embed')) return [];
    const contextSize = entry.max_input_tokens || entry.context_length || entry.max_model_len || undefined;
    return { id, name: entry.display_name ?? entry.name ?? id, contextSize };
  });
}
