import {
  type AssistantModelMessage,
  type FinishReason,
  type LanguageModelUsage,
  type ModelMessage,
  streamText,
  type ToolSet,
} from 'ai';
import { isRecord } from '../../../../../protocol/wire/json.ts';
import { connect, type Effort } from './connect.ts';
import { toFailure } from './failure.ts';
import type { Model } from './providers.ts';

// The SDK would print to stdout, which carries ACP.
globalThis.AI_SDK_LOG_WARNINGS = false;

export interface Question {
  model: Model;
  effort?: Effort;
  system: string;
  messages: ModelMessage[];
  /** Declared only: the caller runs them, once the whole reply has come. */
  tools?: ToolSet;
  signal: AbortSignal;
  onText?(text: string): void;
  onThought?(text: string): void;
}

export interface ToolCall {
  id: string;
  name: string;
  /** Undefined when the model's arguments were not a JSON object. */
  input?: Record<string, unknown>;
}

export interface Answer {
  /** The reply, as the provider wants it back. */
  message?: AssistantModelMessage;
  text: string;
  calls: ToolCall[];
  finish: FinishReason;
  usage: LanguageModelUsage;
  /** In US dollars, where the provider says. */
  cost?: number;
}

/** One streamed request, with no retry. It gives a whole reply, or throws a ModelFailure or the signal's reason. */
export async function ask(question: Question): Promise<Answer> {
  try {
    return await stream(question);
  } catch (error) {
    question.signal.throwIfAborted();
    throw toFailure(error, question.model.account);
  }
}

async function stream({ model, effort, signal, onText, onThought, ...prompt }: Question): Promise<Answer> {
  const result = streamText({
    ...prompt,
    ...connect(model, effort, prompt.tools),
    abortSignal: signal,
    maxRetries: 0,
    onError() {},
  });
  const written = new Map<string, string>();
  const calls: ToolCall[] = [];
  for await (const part of result.fullStream) {
    if (part.type === 'error') throw part.error;
    if (part.type === 'text-delta' && part.text) onText?.(part.text);
    if (part.type === 'reasoning-delta' && part.text) onThought?.(part.text);
    if (part.type === 'tool-input-delta') written.set(part.id, (written.get(part.id) ?? '') + part.delta);
    if (part.type === 'tool-call') {
      // OpenRouter's adapter turns broken arguments into {}, and close_tab with {} would close a tab.
      const isSound = isRecord(part.input) && isJson(written.get(part.toolCallId)?.trim() || '{}');
      calls.push({ id: part.toolCallId, name: part.toolName, input: isSound ? part.input : undefined });
    }
  }
  signal.throwIfAborted();
  const { text, finishReason, rawFinishReason, usage, response, providerMetadata } = (await result.steps)[0] ?? {};
  // Most adapters take a stream that stops early for a whole one. The counts come last, so their absence shows it.
  // Compatible servers may send no counts, but their adapter does check for the end.
  const isWhole = usage?.inputTokens !== undefined || model.account.provider === 'compatible';
  const hasFailed = finishReason === 'error' || rawFinishReason === 'error';
  if (!usage || !finishReason || hasFailed || !isWhole) throw new Error('the reply broke off');
  const billed = providerMetadata?.openrouter?.usage;
  const cost = isRecord(billed) && typeof billed.cost === 'number' ? billed.cost : undefined;
  const message = response?.messages.find((each) => each.role === 'assistant');
  return { message, text: text ?? '', calls, finish: finishReason, usage, cost };
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
