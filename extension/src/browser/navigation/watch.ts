export interface NavigationState {
  /** A new document was asked for and has not come yet. */
  pending: boolean;
  /** How many navigations have come to an end: a new document, a move within one, or a failure. */
  ended: number;
  /** Why the last one failed, such as net::ERR_CONNECTION_REFUSED. A download ends with net::ERR_ABORTED. */
  error?: string;
  /** The last document that came. */
  documentId?: string;
}

export interface FrameLoads {
  /** A frame was asked for a new document, which has not come yet. */
  pending: boolean;
  /** The last document that came to each frame. */
  documentIds: string[];
}

type Details = { tabId: number; frameId: number; error?: string; documentId?: string };
const ABORTED = 'net::ERR_ABORTED';

/** Follows the navigations of one tab, and keeps no address. */
export class NavigationWatch {
  private current: NavigationState = { pending: false, ended: 0 };
  private readonly frames = new Map<number, { askedAt: number; documentId?: string }>();
  private change = Promise.withResolvers<void>();
  private readonly removers: (() => void)[] = [];

  constructor(private readonly tabId: number) {
    const events = chrome.webNavigation;
    const end = (error?: string): NavigationState => ({
      ...this.current,
      pending: false,
      ended: this.current.ended + 1,
      error,
    });
    const moved = (): NavigationState => (this.current.pending ? this.current : end());
    this.on(
      events.onBeforeNavigate,
      () => ({ ...this.current, pending: true, error: undefined }),
      ({ frameId }) => this.frames.set(frameId, { askedAt: Date.now() }),
    );
    this.on(
      events.onCommitted,
      ({ documentId }) => ({ ...end(), documentId }),
      ({ frameId, documentId }) => Object.assign(this.frames.get(frameId) ?? {}, { documentId }),
    );
    this.on(events.onHistoryStateUpdated, moved);
    this.on(events.onReferenceFragmentUpdated, moved);
    this.on(
      events.onErrorOccurred,
      ({ error }) => end(error),
      ({ frameId }) => this.frames.delete(frameId),
    );
  }

  /** Of the frames inside the page, those that were asked for a new document at `time` or later. */
  framesSince(time: number): FrameLoads {
    const documentIds = [...this.frames.values()]
      .filter(({ askedAt }) => askedAt >= time)
      .map((each) => each.documentId);
    return { pending: documentIds.includes(undefined), documentIds: documentIds.filter((id) => id !== undefined) };
  }

  async state(): Promise<NavigationState> {
    const { current } = this;
    if (current.error !== ABORTED) return current;
    // Chrome reports the same for a load that a newer navigation cut short, and at times after that one began.
    const tab = await chrome.tabs.get(this.tabId).catch(() => undefined);
    if (current !== this.current) return this.state();
    return tab?.status === 'loading' ? { ...current, pending: true, error: undefined } : current;
  }

  /** Resolves at the next event, or when the time is up. */
  async changed(timeoutMs: number): Promise<void> {
    const timer = setTimeout(() => this.announce(), timeoutMs);
    await this.change.promise;
    clearTimeout(timer);
  }

  stop(): void {
    for (const remove of this.removers) remove();
  }

  private announce(): void {
    this.change.resolve();
    this.change = Promise.withResolvers();
  }

  private on(
    event: Record<'addListener' | 'removeListener', (listener: (details: Details) => void) => void>,
    next: (details: Details) => NavigationState,
    inFrame?: (details: Details) => void,
  ): void {
    const listener = (details: Details): void => {
      if (details.tabId !== this.tabId) return;
      if (details.frameId === 0) this.current = next(details);
      else inFrame?.(details);
      this.announce();
    };
    event.addListener(listener);
    this.removers.push(() => event.removeListener(listener));
  }
}
