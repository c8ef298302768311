import { matchPatternOf } from '../network/match-pattern.ts';

export const HOOK_FILE = 'dist/page-main.js';
const SCRIPT_ID = 'console-hook';
const MAX_TABS = 20;

/**
 * A script injected when a document commits runs after the page's first scripts, and misses their errors. Only a
 * registered one runs before them, and Chrome registers by site. So the hook is registered for the sites of the tabs
 * that were last shared or used.
 */
export class EarlyHook {
  /** Least recently used first. */
  readonly #tabs = new Map<number, string>();
  #registered?: string;
  #syncing: Promise<void> = Promise.resolve();

  /** Resolves when the next document of that site will have the hook. */
  want(tabId: number, url: string): Promise<void> {
    const pattern = matchPatternOf(url);
    if (!pattern) return this.#syncing;
    this.#tabs.delete(tabId);
    this.#tabs.set(tabId, pattern);
    return this.sync();
  }

  drop(tabId: number): void {
    if (this.#tabs.delete(tabId)) void this.sync();
  }

  sync(): Promise<void> {
    this.#syncing = this.#syncing.then(() => this.#register()).catch(() => undefined);
    return this.#syncing;
  }

  async #register(): Promise<void> {
    const matches = [...new Set([...this.#tabs.values()].slice(-MAX_TABS))].sort();
    const before = this.#registered;
    if (matches.join() === before) return;
    this.#registered = undefined;
    if (before && matches.length > 0) {
      await chrome.scripting.updateContentScripts([{ id: SCRIPT_ID, matches, js: [HOOK_FILE] }]);
    } else {
      if (before !== '') await chrome.scripting.unregisterContentScripts({ ids: [SCRIPT_ID] }).catch(() => undefined);
      const script = { id: SCRIPT_ID, matches, js: [HOOK_FILE], allFrames: true, persistAcrossSessions: false };
      if (matches.length > 0) {
        await chrome.scripting.registerContentScripts([{ ...script, runAt: 'document_start', world: 'MAIN' }]);
      }
    }
    this.#registered = matches.join();
  }
}
