import { type FromRelay, RELAY_PORT } from '../../page/observe/relay/messages.ts';
import type { Source } from '../network/lineages.ts';
import { HOOK_FILE } from './early-hook.ts';

/** A busy or frozen frame must not hold up a read of what is already there. */
const FLUSH_MS = 250;

interface TabRelays {
  /** Each with those who wait for its flush. */
  ports: Map<chrome.runtime.Port, (() => void)[]>;
  installing: Set<Promise<unknown>>;
}

/** The relays in the documents of followed tabs. Closing one also takes the console hook out of its page. */
export class Relays {
  readonly #tabs = new Map<number, TabRelays>();

  listen(hear: (message: FromRelay, source: Source) => void): void {
    chrome.runtime.onConnect.addListener((port) => {
      if (port.name !== RELAY_PORT) return;
      const { tab: { id: tabId = -1 } = {}, frameId = -1, origin } = port.sender ?? {};
      const ports = this.#tabs.get(tabId)?.ports;
      if (!ports) return port.disconnect();
      ports.set(port, []);
      port.onMessage.addListener((message: FromRelay) => {
        if ('flushed' in message) ports.get(port)?.shift()?.();
        else hear(message, { tabId, frameId, initiator: origin });
      });
      port.onDisconnect.addListener(() => {
        void chrome.runtime.lastError;
        ports.delete(port);
      });
    });
  }

  follow(tabId: number): void {
    if (!this.#tabs.has(tabId)) this.#tabs.set(tabId, { ports: new Map(), installing: new Set() });
  }

  install(tabId: number, documentId: string): void {
    const installing = this.#tabs.get(tabId)?.installing;
    const where = { target: { tabId, documentIds: [documentId] }, injectImmediately: true };
    // Both fail on pages that Chrome closes to extensions, and when the document has already gone.
    const done: Promise<unknown> = Promise.allSettled([
      chrome.scripting.executeScript({ ...where, files: [HOOK_FILE], world: 'MAIN' }),
      chrome.scripting.executeScript({ ...where, files: ['dist/page/observe/relay.js'] }),
    ]).then(() => installing?.delete(done));
    installing?.add(done);
  }

  isRelaying(tabId: number): boolean {
    const relays = this.#tabs.get(tabId);
    return relays !== undefined && relays.ports.size + relays.installing.size > 0;
  }

  /** Resolves when what the tab's documents have logged so far has been heard. */
  flush(tabId: number): Promise<unknown> {
    const relays = this.#tabs.get(tabId);
    const ask = ([port, waiting]: [chrome.runtime.Port, (() => void)[]]): Promise<void> =>
      new Promise((resolve) => {
        waiting.push(resolve);
        port.postMessage('flush');
      });
    const flushed = Promise.all(relays?.installing ?? []).then(() =>
      Promise.allSettled([...(relays?.ports ?? [])].map(ask)),
    );
    return Promise.race([flushed, new Promise((resolve) => setTimeout(resolve, FLUSH_MS))]);
  }

  leave(tabId: number): void {
    for (const port of this.#tabs.get(tabId)?.ports.keys() ?? []) port.disconnect();
    this.#tabs.delete(tabId);
  }
}
