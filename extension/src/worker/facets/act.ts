import { addConverters } from '../../browser/documents.ts';
import { goTo, type HistoryMove, installActionHooks, moveInHistory } from '../../browser/navigation/moves.ts';
import { NavigationWatch } from '../../browser/navigation/watch.ts';
import type { TabGuard, TabWatcher, WatchPolicy } from '../gate/guard.ts';
import { parseOpenable } from '../gate/sites.ts';

/** An open dialog or a busy page holds a script up, and the request that follows says which. */
const INJECTION_WAIT_MS = 1000;

const briefly = (injection: Promise<void>): Promise<void> =>
  Promise.race([injection, new Promise<void>((resolve) => setTimeout(resolve, INJECTION_WAIT_MS))]);

/** The address of the last readable page of each shared tab. */
const lastPages = new Map<number, string>();

export interface ActFacet {
  /** Gives the page what makes Markdown and picks articles. */
  addConverters(page: { documentId: string }): Promise<void>;
  /** Follows the tab's navigations from now until the call ends. */
  watchNavigation(): Pick<NavigationWatch, 'state' | 'changed' | 'framesSince'>;
}

export interface ActPermitFacet {
  goTo(url: string): Promise<void>;
  /** Resolves with false when there is known to be no such entry. */
  moveInHistory(move: HistoryMove): Promise<boolean>;
  installActionHooks(page: { documentId: string }): Promise<void>;
}

export function actFacet(guard: TabGuard): ActFacet {
  return {
    addConverters: ({ documentId }) => guard.abortable(briefly(addConverters(guard.chromeId, documentId))),
    watchNavigation(): Pick<NavigationWatch, 'state' | 'changed' | 'framesSince'> {
      const watch = new NavigationWatch(guard.chromeId);
      guard.defer(() => watch.stop());
      return {
        state: () => guard.abortable(watch.state()),
        framesSince: (time) => watch.framesSince(time),
        changed: (timeoutMs) => guard.abortable(watch.changed(timeoutMs)),
      };
    },
  };
}

export function actPermitFacet(guard: TabGuard): ActPermitFacet {
  const unlessAborted = <T>(work: () => Promise<T>): Promise<T> => {
    guard.call.signal.throwIfAborted();
    return guard.abortable(work());
  };
  return {
    goTo: (url) => unlessAborted(() => goTo(guard.chromeId, parseOpenable(url))),
    moveInHistory(move): Promise<boolean> {
      const last = lastPages.get(guard.chromeId);
      const allowed = last && guard.mayRead(last, last) ? last : undefined;
      return unlessAborted(() => moveInHistory(guard.chromeId, move, allowed));
    },
    installActionHooks: ({ documentId }) =>
      unlessAborted(() => briefly(installActionHooks(guard.chromeId, documentId))),
  };
}

export function actWatchers(_policy: WatchPolicy): TabWatcher[] {
  return [
    {
      document: (chromeId, { frameId, url }) =>
        void (frameId === 0 && url.startsWith('http') && lastPages.set(chromeId, url)),
      drop: (chromeId) => void lastPages.delete(chromeId),
    },
  ];
}
