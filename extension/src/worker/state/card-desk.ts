import { chatIdOf } from '../../../../protocol/agents.ts';
import { ToolError } from '../../../../protocol/errors.ts';
import type { Agent } from '../../../../protocol/generated/types.ts';
import { type Answer, CARD_LIFETIME_MS, type Card, MAX_CARDS_PER_AGENT, type Question } from '../../consent/cards.ts';

/** `unanswered` is a denial that the user did not give. `url` is where the picked tab was when they picked it. */
export type Decision = Answer & { unanswered?: boolean; url?: string };

interface Waiting {
  card: Card;
  key: string;
  timer: ReturnType<typeof setTimeout>;
  askers: Set<PromiseWithResolvers<Decision>>;
  /** Turns the answer into consent. It runs at the user's gesture, whether or not a call is there to go on. */
  onDecision?(decision: Decision): void;
}

/** The cards that wait for the user. */
export class CardDesk {
  private readonly waiting = new Map<string, Waiting>();
  private readonly listeners: (() => void)[] = [];

  constructor(private readonly record: (card: Card, decision: Decision) => void) {}

  get cards(): Card[] {
    return [...this.waiting.values()].map(({ card }) => card);
  }

  /** The card is withdrawn when the signals of all who asked have aborted. */
  async ask(
    agent: Agent,
    question: Question,
    signal: AbortSignal,
    onDecision?: Waiting['onDecision'],
  ): Promise<Decision> {
    signal.throwIfAborted();
    const key = JSON.stringify([askerOf(agent), question]);
    const entry =
      [...this.waiting.values()].find((each) => each.key === key) ?? this.open(agent, question, key, onDecision);
    // One approval runs its steps once, so a repeated call takes the card over from the earlier one.
    if (question.kind === 'steps' || question.kind === 'delegate')
      for (const earlier of entry.askers) earlier.reject(superseded());
    const asker = Promise.withResolvers<Decision>();
    const leave = (): void => asker.reject(signal.reason);
    entry.askers.add(asker);
    signal.addEventListener('abort', leave);
    try {
      return await asker.promise;
    } finally {
      signal.removeEventListener('abort', leave);
      entry.askers.delete(asker);
      if (entry.askers.size === 0) this.remove(entry);
    }
  }

  answer(cardId: string, decision: Decision): void {
    const entry = this.waiting.get(cardId);
    if (!entry) return;
    this.remove(entry);
    this.record(entry.card, decision);
    entry.onDecision?.(decision);
    for (const asker of entry.askers) asker.resolve(decision);
  }

  onChange(listener: () => void): void {
    this.listeners.push(listener);
  }

  private open(agent: Agent, question: Question, key: string, onDecision: Waiting['onDecision']): Waiting {
    if (this.cards.filter((card) => askerOf(card.agent) === askerOf(agent)).length >= MAX_CARDS_PER_AGENT) {
      const cause = `${MAX_CARDS_PER_AGENT} of your requests already wait for the user.`;
      throw new ToolError('BUSY', cause, 'Wait for those with commit before you ask again.', 'not_started');
    }
    const askedAt = Date.now();
    const card = { id: crypto.randomUUID(), agent, question, askedAt, expiresAt: askedAt + CARD_LIFETIME_MS };
    const timer = setTimeout(() => this.answer(card.id, { approved: false, unanswered: true }), CARD_LIFETIME_MS);
    const entry: Waiting = { card, key, timer, askers: new Set(), onDecision };
    this.waiting.set(card.id, entry);
    this.announce();
    return entry;
  }

  private remove(entry: Waiting): void {
    clearTimeout(entry.timer);
    if (this.waiting.delete(entry.card.id)) this.announce();
  }

  private announce(): void {
    for (const listener of this.listeners) listener();
  }
}

/** A delegate has its caller's id, but cards of its own. */
function askerOf(agent: Agent): string {
  return `${agent.id} ${chatIdOf(agent) ?? ''}`;
}

function superseded(): ToolError {
  return new ToolError('APPROVAL_VOID', 'You asked for the same steps again.', 'Use the later call.', 'not_started');
}
