export type Tab = chrome.tabs.Tab & { id: number; url: string };

function isTab(tab: chrome.tabs.Tab | undefined): tab is Tab {
  return tab?.id !== undefined && tab.url !== undefined;
}

export async function getTab(id: number): Promise<Tab | undefined> {
  const tab = await chrome.tabs.get(id).catch(() => undefined);
  return isTab(tab) ? tab : undefined;
}

export async function queryTabs(query: chrome.tabs.QueryInfo = {}): Promise<Tab[]> {
  return (await chrome.tabs.query(query)).filter(isTab);
}

/** Opens about:blank. With no window open, as macOS allows, it opens one without the focus. */
export async function createBlankTab(): Promise<Tab> {
  const url = 'about:blank';
  const hasWindow = (await chrome.windows.getAll({ windowTypes: ['normal'] })).length > 0;
  const tab = hasWindow
    ? await chrome.tabs.create({ url, active: false })
    : (await chrome.windows.create({ url, focused: false }))?.tabs?.[0];
  if (!isTab(tab)) throw new Error('Chrome opened no tab.');
  return tab;
}

export async function bringToFront(tab: Tab): Promise<void> {
  await chrome.tabs.update(tab.id, { active: true });
  await chrome.windows.update(tab.windowId, { focused: true });
}

const waiting = new Map<number, Set<() => void>>();

/** Makes every `watchTab` on the tab, or on any, look again. The worker calls it for Chrome's tab events and when consent changes. */
export function announceTabChange(id?: number): void {
  for (const [tab, waiters] of waiting) if (id === undefined || tab === id) for (const wake of waiters) wake();
}

/**
 * Runs `look` now and after each change to the tab, until it gives something or the time is up.
 * A change during a look causes another, so that none is missed.
 */
export async function watchTab<T>(
  id: number,
  timeoutMs: number,
  signal: AbortSignal,
  look: () => Promise<T | undefined>,
): Promise<T | undefined> {
  let changed = Promise.withResolvers<void>();
  let isOver = timeoutMs <= 0;
  const wake = (): void => changed.resolve();
  const timer = setTimeout(() => {
    isOver = true;
    wake();
  }, timeoutMs);
  const waiters = waiting.get(id) ?? new Set();
  waiting.set(id, waiters.add(wake));
  signal.addEventListener('abort', wake);
  try {
    for (;;) {
      signal.throwIfAborted();
      const found = await look();
      if (found !== undefined || isOver) return found;
      await changed.promise;
      changed = Promise.withResolvers();
    }
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', wake);
    waiters.delete(wake);
    if (waiters.size === 0) waiting.delete(id);
  }
}
