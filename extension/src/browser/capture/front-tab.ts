import { getTab } from '../tabs.ts';

export type Format = 'jpeg' | 'png';
export const JPEG_QUALITY = 80;

/** Chrome allows two captures a second. Its second starts a little after ours. */
const QUOTA = { calls: 2, ms: 1020 };
const MAX_QUOTA_REFUSALS = 3;
/** A capture never ends if the page stops drawing. */
const CAPTURE_TIMEOUT_MS = 3000;

const recent: number[] = [];
let queue: Promise<unknown> = Promise.resolve();
let queued = 0;

function quotaWaitMs(): number {
  return Math.max(0, (recent.at(-QUOTA.calls) ?? Number.NEGATIVE_INFINITY) + QUOTA.ms - performance.now());
}

function sleep(ms: number): Promise<undefined> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

export function wouldWaitForQuota(): boolean {
  return queued > 0 || quotaWaitMs() > 0;
}

/** Runs `work` when no other does and Chrome's quota has room for one capture. */
export function inCaptureTurn<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  queued++;
  const turn = queue
    .then(async () => {
      if (!signal.aborted && quotaWaitMs() > 0) await sleep(quotaWaitMs());
      signal.throwIfAborted();
    })
    .then(work)
    .finally(() => queued--);
  // A page that hangs must not hold up the screenshots of other tabs.
  queue = queue.then(() => Promise.race([turn.catch(() => undefined), sleep(CAPTURE_TIMEOUT_MS + QUOTA.ms)]));
  return turn;
}

async function captureWindow(windowId: number, format: Format): Promise<string | undefined> {
  for (let refusals = 0; refusals < MAX_QUOTA_REFUSALS; refusals++) {
    if (recent.push(performance.now()) > QUOTA.calls) recent.shift();
    try {
      const capture = chrome.tabs.captureVisibleTab(windowId, { format, quality: JPEG_QUALITY });
      return await Promise.race([capture, sleep(CAPTURE_TIMEOUT_MS)]);
    } catch (error) {
      // Chrome's other messages are not passed on: they can name the tab that came to the front.
      if (!String(error).includes('MAX_CAPTURE')) return undefined;
      await sleep(QUOTA.ms / QUOTA.calls);
    }
  }
  return undefined;
}

/** In base64. Chrome captures whichever tab is in front, so it is undefined unless this one was all the while. */
export async function captureFrontTab(tabId: number, format: Format): Promise<string | undefined> {
  const switched = new Set<number>();
  const onSwitch = (to: chrome.tabs.OnActivatedInfo): unknown => to.tabId !== tabId && switched.add(to.windowId);
  chrome.tabs.onActivated.addListener(onSwitch);
  try {
    const before = await getTab(tabId);
    if (!before?.active) return undefined;
    const dataUrl = await captureWindow(before.windowId, format);
    const after = await getTab(tabId);
    // `lastAccessed` shows a switch there and back even if its events are still on their way.
    const isSame = after?.active && after.windowId === before.windowId && after.lastAccessed === before.lastAccessed;
    return isSame && !switched.has(before.windowId) ? dataUrl?.slice(dataUrl.indexOf(',') + 1) : undefined;
  } finally {
    chrome.tabs.onActivated.removeListener(onSwitch);
  }
}
