import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAI } from '@ai-sdk/openai';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { createOpenRouter } from '@openrouter/ai-sdk-provider';
import type { JSONValue, LanguageModel, ToolSet } from 'ai';
import { createOllama } from 'ollama-ai-provider-v2';
import { lenient } from './compatible.ts';
import type { Model } from './providers.ts';

export const EFFORTS = ['low', 'medium', 'high'] as const;
export type Effort = (typeof EFFORTS)[number];

interface Connection {
  model: LanguageModel;
  tools?: ToolSet;
  providerOptions: Record<string, Record<string, JSONValue | undefined>>;
}

/** Claude models before 4.6 think on a budget, and later ones by effort. */
const THINKS_ON_BUDGET = /claude-(?:3|[a-z]+-4-(?:[0-5]\b|\d{8}))/;
const BUDGETS: Record<Effort, number> = { low: 2000, medium: 8000, high: 24_000 };

/** A redirect would carry a key in a header of the provider's own to wherever it leads. */
const direct: typeof fetch = (input, init) => fetch(input, { ...init, redirect: 'error' });

/** All that differs between providers in a request. With no effort, the model's own default applies. */
export function connect({ account, id, contextSize }: Model, effort?: Effort, tools: ToolSet = {}): Connection {
  const options = { baseURL: account.baseUrl, apiKey: account.key, fetch: direct };
  const cache = { type: 'ephemeral' } as const;
  switch (account.provider) {
    case 'anthropic': {
      const thinking =
        effort && THINKS_ON_BUDGET.test(id)
          ? { thinking: { type: 'enabled', budgetTokens: BUDGETS[effort] } }
          : effort && { thinking: { type: 'adaptive', display: 'summarized' }, effort };
      return {
        model: createAnthropic(options)(id),
        providerOptions: { anthropic: { cacheControl: cache, ...thinking } },
      };
    }
    case 'openai':
      return {
        model: createOpenAI(options).responses(id),
        // This API would otherwise make every optional argument required.
        tools: Object.fromEntries(Object.entries(tools).map(([name, tool]) => [name, { ...tool, strict: false }])),
        // Unless told otherwise, OpenAI stores each response, with the pages that it was about.
        providerOptions: { openai: { store: false, reasoningEffort: effort } },
      };
    case 'openrouter':
      return {
        model: createOpenRouter(options).chat(id, {
          usage: { include: true },
          ...(effort && { reasoning: { effort } }),
          ...(id.startsWith('anthropic/') && { cache_control: cache }),
        }),
        providerOptions: {},
      };
    case 'ollama': {
      const headers = account.key ? { authorization: `Bearer ${account.key}` } : undefined;
      return {
        model: createOllama({ baseURL: `${account.baseUrl}/api`, headers, fetch: direct })(id),
        // Ollama's default context is smaller than the tools and one outline, and it cuts the rest without a word.
        providerOptions: { ollama: { think: effort !== undefined, options: { num_ctx: contextSize } } },
      };
    }
    case 'compatible':
      return {
        model: createOpenAICompatible({ ...options, name: 'compatible', includeUsage: true, fetch: lenient(direct) })(
          id,
        ),
        providerOptions: { compatible: { reasoningEffort: effort } },
      };
  }
}
