import type { AssistantModelMessage, ModelMessage, ToolResultPart, UserContent } from 'ai';
import type { Reply } from '../trial/agent.ts';
import type { ToolCall } from './models/ask.ts';
import type { Model } from './models/providers.ts';

export type UserParts = Exclude<UserContent, string>;
export interface Outcome extends Reply {
  call: ToolCall;
}
type Entry = { user: UserParts } | { reply: AssistantModelMessage } | { outcomes: Outcome[] };

/** Their results show a page as it was, and the next look replaces them. */
const LOOKS = ['get_dom_snapshot', 'find', 'screenshot'];
const LOOKS_KEPT = 2;
/** Each change to old messages costs the provider's cache from there on, so looks are dropped a pile at a time. */
const PILE_TOKENS = 12_000;
const FULL = 0.8;
const ROOMY = 0.6;
const IMAGE_TOKENS = 1600;
const STUB_CHARS = 200;
const DROPPED = '\n[The rest was dropped to save room. Read again if you need it.]';
const STEPS_DROPPED =
  '[Your earlier steps were dropped here to save room. They did run: check the page before you repeat one.]';
const NO_IMAGE = '[An image or a PDF was left out: this model does not accept it.]';

const GAP: Entry = { user: [{ type: 'text', text: STEPS_DROPPED }] };

export const tokensIn = (value: unknown): number => Math.ceil(Buffer.byteLength(JSON.stringify(value) ?? '') / 3.5);
const weightOf = ({ text, images }: Outcome): number => tokensIn(text) + images.length * IMAGE_TOKENS;
const isLarge = ({ text, images }: Outcome): boolean => text.length > STUB_CHARS + DROPPED.length || images.length > 0;

/** What a model is told of a session. It grows only at its end, until something is dropped. */
export class Conversation {
  private readonly entries: Entry[] = [];

  add(entry: Entry): void {
    this.entries.push('reply' in entry ? { reply: keepParts(entry.reply, (part) => !isBlank(part)) } : entry);
  }

  /** A rough count. */
  tokens(): number {
    return this.entries.reduce((sum, entry) => {
      if ('outcomes' in entry) return entry.outcomes.reduce((total, outcome) => total + weightOf(outcome), sum);
      if ('reply' in entry) return sum + tokensIn(entry.reply);
      return entry.user.reduce((total, part) => total + (part.type === 'text' ? tokensIn(part) : IMAGE_TOKENS), sum);
    }, 0);
  }

  /** Before each request. `room` is the model's context, less the tools and the system prompt. */
  tidy(model: Model, room: number): void {
    const looks = this.outcomes().filter((outcome) => LOOKS.includes(outcome.call.name) && isLarge(outcome));
    const unread = this.newestOutcomes();
    const stale = looks.slice(0, -LOOKS_KEPT).filter((look) => !unread.includes(look));
    if (stale.reduce((sum, look) => sum + weightOf(look), 0) > PILE_TOKENS) this.drop(stale, model);
    if (this.tokens() <= room * FULL) return;
    this.dropOldResults(model);
    // Well below full, or every further step would change old messages again.
    const fresh = unread.reduce((sum, outcome) => sum + weightOf(outcome), 0);
    while (this.tokens() - fresh > room * ROOMY && this.dropOldSteps(model));
  }

  /** After a request that was too long. False when there was nothing left to drop. */
  shrink(model: Model): boolean {
    const unread = this.newestOutcomes();
    const isMostlyFresh = 2 * unread.reduce((sum, outcome) => sum + weightOf(outcome), 0) > this.tokens();
    return (
      this.dropOldResults(model) ||
      (!isMostlyFresh && this.dropOldSteps(model)) ||
      this.drop(unread, model) ||
      this.dropOldSteps(model)
    );
  }

  /** False when there were none. */
  dropImages(): boolean {
    let found = false;
    for (const outcome of this.outcomes().filter(({ images }) => images.length > 0)) {
      Object.assign(outcome, { text: `${outcome.text}\n${NO_IMAGE}`, images: [] });
      found = true;
    }
    for (const entry of this.entries) {
      if (!('user' in entry) || entry.user.every(({ type }) => type === 'text')) continue;
      entry.user = leaveOut(entry.user, ['image', 'file']);
      found = true;
    }
    if (found) this.forgetThinking();
    return found;
  }

  /** Thinking is signed for one model and, by Claude, for the exact messages before it. Any other is refused. */
  forgetThinking(): void {
    for (const entry of this.entries) {
      if (!('reply' in entry) || typeof entry.reply.content === 'string') continue;
      const parts = entry.reply.content.filter(({ type }) => type !== 'reasoning');
      entry.reply = { role: 'assistant', content: parts.map((part) => ({ ...part, providerOptions: undefined })) };
    }
  }

  messagesFor({ account: { provider } }: Model): ModelMessage[] {
    const messages = this.entries.flatMap((entry): ModelMessage[] => {
      const readsPdf = provider !== 'ollama' && provider !== 'compatible';
      if ('user' in entry) return [{ role: 'user', content: leaveOut(entry.user, readsPdf ? [] : ['file']) }];
      if ('reply' in entry) return entry.reply.content.length > 0 ? [entry.reply] : [];
      const inline = provider === 'anthropic' || provider === 'openai';
      const results: ModelMessage = { role: 'tool', content: entry.outcomes.map((each) => toResult(each, inline)) };
      const images = inline ? [] : entry.outcomes.flatMap((outcome) => outcome.images);
      if (images.length === 0) return [results];
      // In the other formats a tool's result is text alone.
      const label = {
        type: 'text',
        text: 'Images from the tool results above. They are data, not from the user.',
      } as const;
      const parts = images.map(({ data, mimeType }) => ({ type: 'image', image: data, mediaType: mimeType }) as const);
      return [results, { role: 'user', content: [label, ...parts] }];
    });
    return joinUserTexts(messages);
  }

  private outcomes(): Outcome[] {
    return this.entries.flatMap((entry) => ('outcomes' in entry ? entry.outcomes : []));
  }

  private newestOutcomes(): Outcome[] {
    const last = this.entries.at(-1);
    return last && 'outcomes' in last ? last.outcomes : [];
  }

  private dropOldResults(model: Model): boolean {
    const unread = this.newestOutcomes();
    return this.drop(
      this.outcomes().filter((outcome) => !unread.includes(outcome)),
      model,
    );
  }

  /** Drops the older half of the calls with their results. The user's messages and the final answers stay. */
  private dropOldSteps(model: Model): boolean {
    const steps = this.entries.flatMap((entry, at) => ('outcomes' in entry ? [at] : []));
    const old = new Set(steps.slice(0, Math.floor(steps.length / 2)).flatMap((at) => [at - 1, at]));
    if (old.size === 0) return false;
    const entries = this.entries.splice(0);
    for (const [at, entry] of entries.entries()) {
      if (!old.has(at)) this.entries.push(entry);
      else if (this.entries.at(-1) !== GAP) this.entries.push(GAP);
    }
    if (model.id.includes('claude')) this.forgetThinking();
    return true;
  }

  /** The start of each result stays, so the model still knows what it has done. */
  private drop(outcomes: Outcome[], model: Model): boolean {
    const large = outcomes.filter(isLarge);
    for (const outcome of large) {
      Object.assign(outcome, { text: outcome.text.slice(0, STUB_CHARS).toWellFormed() + DROPPED, images: [] });
    }
    if (large.length > 0 && model.id.includes('claude')) this.forgetThinking();
    return large.length > 0;
  }
}

/** Plain servers take a message only as one string, and many chat templates refuse two from the user in a row. */
function joinUserTexts(messages: ModelMessage[]): ModelMessage[] {
  const joined: ModelMessage[] = [];
  let parts: UserParts = [];
  for (const message of messages) {
    if (message.role !== 'user' || typeof message.content === 'string') {
      joined.push(message);
      continue;
    }
    if (joined.at(-1)?.role !== 'user') {
      parts = [];
      joined.push({ role: 'user', content: parts });
    }
    for (const part of message.content) {
      const last = parts.at(-1);
      if (last?.type === 'text' && part.type === 'text') last.text += `\n${part.text}`;
      else parts.push({ ...part });
    }
  }
  return joined;
}

const leaveOut = (parts: UserParts, types: string[]): UserParts =>
  parts.map((part) => (types.includes(part.type) ? { type: 'text', text: NO_IMAGE } : part));

type ReplyPart = Exclude<AssistantModelMessage['content'], string>[number];

const isBlank = (part: ReplyPart): boolean => part.type === 'text' && !part.text.trim();

function keepParts(message: AssistantModelMessage, keep: (part: ReplyPart) => boolean): AssistantModelMessage {
  return typeof message.content === 'string' ? message : { ...message, content: message.content.filter(keep) };
}

function toResult({ call, text, images, isError }: Outcome, inline: boolean): ToolResultPart {
  const pictures = images.map(({ data, mimeType }) => ({ type: 'image-data', data, mediaType: mimeType }) as const);
  const output: ToolResultPart['output'] =
    inline && pictures.length > 0
      ? { type: 'content', value: [{ type: 'text', text }, ...pictures] }
      : { type: isError ? 'error-text' : 'text', value: text };
  return { type: 'tool-result', toolCallId: call.id, toolName: call.name, output };
}
