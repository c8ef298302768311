const PATIENCE_MS = 300;

/** Puts a yes-or-no question to a page that may be standing still. A page that cannot be reached says no. */
export function askBriefly(target: chrome.scripting.InjectionTarget, func: () => boolean): Promise<boolean | 'silent'> {
  const answer = chrome.scripting.executeScript({ target, injectImmediately: true, func }).then(
    ([first]) => first?.result === true,
    () => false,
  );
  return Promise.race([answer, new Promise<'silent'>((resolve) => setTimeout(resolve, PATIENCE_MS, 'silent'))]);
}
