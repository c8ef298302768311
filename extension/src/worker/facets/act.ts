import { goTo, type HistoryMove, installActionHooks, moveInHistory } from '../../browser/navigation/moves.ts';
import { NavigationWatch } from '../../browser/navigation/watch.ts';
import type { TabGuard, TabWatcher, WatchPolicy } from '../gate/guard.ts';
import { parseOpenable } from '../gate/sites.ts';

/** An open dialog or a busy page holds the hooks up, and the request that follows says which. */
const HOOKS_WAIT_MS = 1000;

/** The address of the last readable page of each shared tab. */
const lastPages = new Map<number, string>();

export interface ActFacet {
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
      unlessAborted(() =>
        Promise.race([
          installActionHooks(guard.chromeId, documentId),
          new Promise<void>((resolve) => setTimeout(resolve, HOOKS_WAIT_MS)),
        ]),
      ),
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
