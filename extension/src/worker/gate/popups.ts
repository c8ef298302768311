import type { TabAt } from '../../consent/access.ts';
import type { WorkerState } from '../state/state.ts';
import type { Visit } from './visit.ts';

/** A page may open its window a moment after the click, and a call with `settle: false` has returned by then. */
const AFTERMATH_MS = 1000;

interface Claim {
  agent: string;
  opener: TabAt;
  until: number;
  opened: number[];
}

/** Tells a pop-up that an agent's step caused from one that the user or the page did, which is never shared. */
export class Popups {
  private readonly claims = new Map<number, Claim>();

  constructor(private readonly state: WorkerState) {}

  /** A step is about to run. What the tab opens is added to `opened`. Returns the function that ends the claim. */
  claim({ job, chromeId, last }: Visit, opened: number[]): () => void {
    const claim = { agent: job.agent.id, opener: last.tab, until: Number.POSITIVE_INFINITY, opened };
    this.claims.set(chromeId, claim);
    return () => {
      claim.until = Math.min(claim.until, Date.now() + AFTERMATH_MS);
    };
  }

  opened(openerId: number, tab: number): void {
    const claim = this.claims.get(openerId);
    if (!claim || Date.now() > claim.until || claim.opened.includes(tab)) return;
    claim.opened.push(tab);
    void this.state.consent.byOther({ type: 'popup_opened', agent: claim.agent, tab, opener: claim.opener });
  }

  closed(chromeId: number): void {
    this.claims.delete(chromeId);
  }
}
