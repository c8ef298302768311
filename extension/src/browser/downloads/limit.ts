import { matchPatternOf } from '../network/match-pattern.ts';

/** A slow server answers after the call has returned. */
const LINGER_MS = 10_000;

/**
 * Chrome allows a tab one download for each gesture of the user's, and then asks. An agent's step is no gesture, so
 * for its length the question is answered in advance: for the one site, and only where the user has not decided.
 */
export class DownloadLimit {
  /** By tab, the site on which Chrome would ask. */
  readonly #asking = new Map<number, string>();
  readonly #lifts = new Set<{ tabId: number; pattern: string }>();

  /** Call ahead of `lift`, which must not wait: it has to reach Chrome before the step does. */
  async review(tabId: number, origin: string): Promise<void> {
    const pattern = matchPatternOf(origin);
    if (this.#asking.get(tabId) !== pattern) this.#asking.delete(tabId);
    if (!pattern) return;
    const isLifted = this.#patterns().has(pattern);
    const { setting } = await chrome.contentSettings.automaticDownloads.get({ primaryUrl: origin });
    if (setting === 'ask' || isLifted) this.#asking.set(tabId, pattern);
    else this.#asking.delete(tabId);
  }

  /** Returns what to call when the step's call ends. */
  lift(tabId: number): () => void {
    const pattern = this.#asking.get(tabId);
    if (!pattern) return () => {};
    const lift = { tabId, pattern };
    if (!this.#patterns().has(pattern)) allow(pattern);
    this.#lifts.add(lift);
    return () => void setTimeout(() => this.#end([lift]), LINGER_MS);
  }

  drop(tabId: number): void {
    this.#asking.delete(tabId);
    this.#end([...this.#lifts].filter((lift) => lift.tabId === tabId));
  }

  /** Chrome stores an extension's settings across restarts, and removes them only all at once. */
  reset(): void {
    void chrome.contentSettings.automaticDownloads.clear({});
    for (const pattern of this.#patterns()) allow(pattern);
  }

  #end(lifts: { tabId: number; pattern: string }[]): void {
    const before = this.#patterns().size;
    for (const lift of lifts) this.#lifts.delete(lift);
    if (this.#patterns().size < before) this.reset();
  }

  #patterns(): Set<string> {
    return new Set([...this.#lifts].map(({ pattern }) => pattern));
  }
}

function allow(primaryPattern: string): void {
  void chrome.contentSettings.automaticDownloads.set({ primaryPattern, setting: 'allow' });
}
