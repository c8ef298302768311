import type { Agent } from '../../../../protocol/generated/types.ts';
import { CARD_LIFETIME_MS } from '../../consent/cards.ts';

/** One-use `commit` tokens, each good only in the conversation that got it. */
export class Tokens<Parked> {
  private readonly parked = new Map<string, { agent: Agent; value: Parked }>();

  issue(instanceId: string, agent: Agent, value: Parked): string {
    const token = `${instanceId}:${crypto.randomUUID().slice(-12)}`;
    this.parked.set(token, { agent, value });
    // By then the card has run out, and so has any approval of it.
    setTimeout(() => this.parked.delete(token), 2 * CARD_LIFETIME_MS);
    return token;
  }

  redeem(token: string, { id, conversation }: Agent): Parked | undefined {
    const entry = this.parked.get(token);
    if (entry?.agent.id !== id || entry.agent.conversation !== conversation) return undefined;
    this.parked.delete(token);
    return entry.value;
  }
}
