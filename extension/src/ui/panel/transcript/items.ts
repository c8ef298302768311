import type { ChatEvent } from '../../../../../protocol/generated/chat-types.ts';

export type EventOf<Type extends ChatEvent['type']> = Extract<ChatEvent, { type: Type }>;

export type Step = EventOf<'step'>;
export type Permission = EventOf<'permission'> & { answer?: EventOf<'answer'> };
export type Thought = EventOf<'thought'>;

/** Steps in a row, with the thinking and the requests between them. */
export interface Work {
  type: 'work';
  seq: number;
  entries: (Step | Permission | Thought)[];
}

export type End = EventOf<'end'> & { asked?: EventOf<'message'>; answer: string };

type Content = EventOf<'message' | 'text' | 'thought' | 'plan' | 'handover' | 'note'> | Work | End;

/** One row of the transcript. `seq` names it, and `revision` is the seq of its latest change. */
export type Item = Content & { revision: number };

/** Folds a chat's events into rows. An event costs the same however long the chat is, so rows change in place. */
export class Transcript {
  readonly items: Item[] = [];
  /** The seq of the latest event. */
  seq = 0;
  /** Where the latest turn begins among the items. */
  private turnStart = 0;
  private readonly steps = new Map<string, { entry: Step; item: Item }>();
  private readonly permissions = new Map<string, { entry: Permission; item: Item }>();
  private plan?: Item & { type: 'plan' };

  /** Skips the events that it has. */
  add(events: ChatEvent[]): void {
    for (const event of events) {
      if (event.seq <= this.seq) continue;
      this.seq = event.seq;
      const changed = this.apply({ ...event });
      if (changed) changed.revision = event.seq;
    }
  }

  /** The message of the latest turn. */
  get asked(): EventOf<'message'> | undefined {
    const item = this.items[this.turnStart];
    return item?.type === 'message' ? item : undefined;
  }

  private apply(event: ChatEvent): Item | undefined {
    const last = this.items.at(-1);
    switch (event.type) {
      case 'message':
        this.turnStart = this.items.length;
        this.plan = undefined;
        return this.push(event);
      case 'text':
      case 'thought': {
        const isInWork = event.type === 'thought' && last?.type === 'work';
        const previous = isInWork ? last.entries.at(-1) : last;
        if (previous?.type === event.type) previous.text += event.text;
        // Blank text between two steps would split their group.
        else if (event.text.trim()) return isInWork ? this.addWork(event) : this.push(event);
        return last;
      }
      case 'plan':
        this.plan ??= this.push(event);
        return Object.assign(this.plan, { entries: event.entries });
      case 'step': {
        const known = this.steps.get(event.id) ?? { entry: event, item: this.addWork(event) };
        Object.assign(known.entry, event, { seq: known.entry.seq });
        this.steps.set(event.id, known);
        return known.item;
      }
      case 'permission': {
        const item = this.addWork(event);
        this.permissions.set(event.id, { entry: event, item });
        return item;
      }
      case 'answer': {
        const known = this.permissions.get(event.id);
        if (known) known.entry.answer = event;
        return known?.item;
      }
      case 'end': {
        const texts = this.items
          .slice(this.turnStart)
          .flatMap((item) => (item.type === 'text' ? item.text.trim() : []));
        return this.push({ ...event, asked: this.asked, answer: texts.join('\n\n') });
      }
      default:
        return this.push(event);
    }
  }

  private addWork(entry: Work['entries'][number]): Item {
    const last = this.items.at(-1);
    const work = last?.type === 'work' ? last : this.push<Work>({ type: 'work', seq: entry.seq, entries: [] });
    work.entries.push(entry);
    return work;
  }

  private push<Row extends Content>(row: Row): Row & { revision: number } {
    const item = { ...row, revision: row.seq };
    this.items.push(item);
    return item;
  }
}
