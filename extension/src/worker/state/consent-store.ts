import { chatAgentId } from '../../../../protocol/agents.ts';
import { stored } from '../../browser/storage.ts';
import { type Access, accessTo, type TabAt } from '../../consent/access.ts';
import { originOf } from '../../consent/origins.ts';
import { applyOtherChange, type OtherChange } from '../../consent/other-changes.ts';
import { addShare, expiresAt, removeExpired } from '../../consent/shares.ts';
import { type Consent, EMPTY_RUN, INITIAL_CONSENT } from '../../consent/state.ts';
import { applyUserChange, type UserChange } from '../../consent/user-changes.ts';

export interface ConsentEvent {
  before: Consent;
  after: Consent;
  cause: UserChange['type'] | OtherChange['type'] | 'expired';
}

const slot = stored<Consent>('consent', 1);

/** The one copy of consent. A change takes effect at once; its promise resolves when it is stored. */
export class ConsentStore {
  private readonly listeners: ((event: ConsentEvent) => void)[] = [];
  /** By reader: see `forGesture`. */
  private readonly gestures = new Map<string, TabAt>();
  private expiryTimer?: ReturnType<typeof setTimeout>;

  private constructor(private state: Consent) {
    this.scheduleExpiry();
  }

  static async load(isSameRun: boolean): Promise<ConsentStore> {
    const saved = (await slot.load()) ?? INITIAL_CONSENT;
    const consent = isSameRun ? saved : { ...saved, ...EMPTY_RUN };
    await slot.save(consent);
    return new ConsentStore(consent);
  }

  get current(): Consent {
    return this.state;
  }

  access(agent: string, tab: TabAt): Access {
    const [now, given] = [Date.now(), this.gestures.get(agent)];
    if (!given) return accessTo(this.state, agent, tab, now);
    const share = { tab: given.id, origin: originOf(given.url), agents: [agent], given: true };
    return accessTo(addShare(this.state, { ...share, scope: 'tab', level: 'read' }, now), agent, tab, now);
  }

  /**
   * Only for a gesture of the user's that reads a page for them. While `work` runs, a reader with a random id can read
   * that tab as if it were shared. Nothing is stored or announced, so the tab is not grouped, logged or left shared.
   */
  async forGesture<T>(tab: TabAt, work: (reader: string) => Promise<T>): Promise<T> {
    const reader = chatAgentId(crypto.randomUUID());
    this.gestures.set(reader, tab);
    return work(reader).finally(() => this.gestures.delete(reader));
  }

  /** Only for a gesture in the extension's own pages or menus, and for what the user approved on a card. */
  byUser(change: UserChange): Promise<void> {
    this.expire();
    return this.commit(applyUserChange(this.state, change, Date.now()), change.type);
  }

  byOther(change: OtherChange): Promise<void> {
    return this.commit(applyOtherChange(this.state, change, Date.now()), change.type);
  }

  onChange(listener: (event: ConsentEvent) => void): void {
    this.listeners.push(listener);
  }

  // The rules already ignore an expired share. Removing it ends its calls, and keeps a longer expiry from reviving it.
  private expire(): void {
    void this.commit(removeExpired(this.state, Date.now()), 'expired');
    this.scheduleExpiry();
  }

  private scheduleExpiry(): void {
    clearTimeout(this.expiryTimer);
    const times = this.state.shares.flatMap((share) => expiresAt(this.state, share) ?? []);
    if (times.length > 0) this.expiryTimer = setTimeout(() => this.expire(), Math.min(...times) - Date.now());
  }

  private async commit(after: Consent, cause: ConsentEvent['cause']): Promise<void> {
    const before = this.state;
    if (after === before) return;
    this.state = after;
    const saved = slot.save(after);
    this.scheduleExpiry();
    for (const listener of this.listeners) listener({ before, after, cause });
    await saved;
  }
}
