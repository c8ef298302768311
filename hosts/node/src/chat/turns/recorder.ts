import type { SessionUpdate } from '@agentclientprotocol/sdk/unstable';
import type { ChatEntry } from '../../../../../protocol/generated/chat-types.ts';
import { Secrets } from '../acp/secrets.ts';
import { Steps, textOf } from '../acp/steps.ts';
import { type EntryOf, isPiece } from '../history/entries.ts';

/** Text that comes within this time is one event. Models stream a few letters at a time. */
const JOIN_MS = 40;

/** Turns what an agent reports in one turn into entries of the log. */
export class Recorder {
  readonly steps: Steps;
  /** All that the agent has said. */
  said = '';
  /** What it has said since its last step, or else before it. */
  answer = '';
  secrets = new Secrets({});
  private afterStep = false;
  private piece?: EntryOf<'text' | 'thought'>;
  private timer?: NodeJS.Timeout;

  constructor(
    turn: number,
    private readonly write: (entry: ChatEntry) => void,
  ) {
    this.steps = new Steps(turn);
  }

  take(update: SessionUpdate): void {
    const entry = this.entryOf(this.secrets.hideIn(update));
    if (entry) this.record(entry);
  }

  record(entry: ChatEntry): void {
    if (entry.type !== this.piece?.type) this.flush();
    if (!isPiece(entry)) {
      this.write(entry);
      return;
    }
    this.piece = { type: entry.type, text: (this.piece?.text ?? '') + entry.text };
    this.timer ??= setTimeout(() => this.flush({ more: true }), JOIN_MS);
  }

  /** Writes the text that has come. If `more` may follow, what could be the start of a key waits for it. */
  flush({ more = false } = {}): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (!this.piece) return;
    const { type } = this.piece;
    const { safe, held } = this.secrets.hideInStream(this.piece.text);
    const text = more ? safe : safe + held;
    this.piece = more ? { type, text: held } : undefined;
    if (!text) return;
    if (type === 'text') {
      this.said += this.afterStep && this.said ? `\n\n${text}` : text;
      this.answer = this.afterStep ? text : this.answer + text;
      this.afterStep = false;
    }
    this.write({ type, text });
  }

  private entryOf(update: SessionUpdate): ChatEntry | undefined {
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
        return { type: 'text', text: textOf(update.content) };
      case 'agent_thought_chunk':
        return { type: 'thought', text: textOf(update.content) };
      case 'tool_call':
        this.flush();
        this.afterStep = true;
        return this.steps.take(update);
      case 'tool_call_update':
        return this.steps.take(update);
      case 'plan':
        return { type: 'plan', entries: update.entries.map(({ content, status }) => ({ text: content, status })) };
      case 'notice':
        return { type: 'note', topic: 'agent', text: [update.title, update.description].filter(Boolean).join(' ') };
      default:
        return undefined;
    }
  }
}
