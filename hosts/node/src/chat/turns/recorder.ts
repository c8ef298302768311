import type { SessionUpdate } from '@agentclientprotocol/sdk/unstable';
import type { ChatEntry } from '../../../../../protocol/generated/chat-types.ts';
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
    const entry = this.entryOf(update);
    if (entry) this.record(entry);
  }

  record(entry: ChatEntry): void {
    if (entry.type === 'text') {
      this.said += this.afterStep && this.said ? `\n\n${entry.text}` : entry.text;
      this.answer = this.afterStep ? entry.text : this.answer + entry.text;
      this.afterStep = false;
    }
    if (isPiece(entry) && this.piece?.type === entry.type) {
      this.piece.text += entry.text;
      return;
    }
    this.flush();
    if (isPiece(entry)) {
      this.piece = entry;
      this.timer = setTimeout(() => this.flush(), JOIN_MS);
    } else this.write(entry);
  }

  flush(): void {
    const { piece } = this;
    clearTimeout(this.timer);
    this.piece = undefined;
    if (piece?.text) this.write(piece);
  }

  private entryOf(update: SessionUpdate): ChatEntry | undefined {
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
        return { type: 'text', text: textOf(update.content) };
      case 'agent_thought_chunk':
        return { type: 'thought', text: textOf(update.content) };
      case 'tool_call':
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
