import { HOOK_FILE } from '../console/early-hook.ts';

export type HistoryMove = 'back' | 'forward' | 'reload';

/** A page that takes longer than this to run one line is stuck, and the browser's own button is used. */
const SCRIPT_WAIT_MS = 1000;

export async function goTo(tabId: number, url: string): Promise<void> {
  await chrome.tabs.update(tabId, { url });
}

/**
 * Resolves with false when there is known to be no such entry. `lastPage` is where back leads from a page that runs no
 * script of ours, such as the browser's error page.
 */
export async function moveInHistory(tabId: number, move: HistoryMove, lastPage?: string): Promise<boolean> {
  if (move === 'reload') return chrome.tabs.reload(tabId).then(() => true);
  // The browser's own buttons skip every page that no person touched, which is each one that an agent went through.
  const inPage = chrome.scripting.executeScript({
    target: { tabId },
    injectImmediately: true,
    args: [move === 'back' ? -1 : 1, Date.now() + SCRIPT_WAIT_MS],
    func: (delta: number, deadline: number): boolean => {
      if (Date.now() < deadline) history.go(delta);
      return history.length > 1;
    },
  });
  const late = new Promise<undefined>((resolve) => setTimeout(resolve, SCRIPT_WAIT_MS));
  const [answer] = (await Promise.race([inPage.catch(() => undefined), late])) ?? [];
  if (answer) return answer.result !== false;
  if (move === 'back' && lastPage && lastPage !== (await chrome.tabs.get(tabId)).url) {
    return goTo(tabId, lastPage).then(() => true);
  }
  return (move === 'back' ? chrome.tabs.goBack(tabId) : chrome.tabs.goForward(tabId)).then(
    () => true,
    () => false,
  );
}

/** The hooks do nothing until a step arms them. A sandboxed document may refuse them, and has no scripts to hook. */
export async function installActionHooks(tabId: number, documentId: string): Promise<void> {
  const target = { tabId, documentIds: [documentId] };
  await chrome.scripting
    .executeScript({ target, world: 'MAIN', files: [HOOK_FILE], injectImmediately: true })
    .catch(() => undefined);
}
