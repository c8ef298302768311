export interface PresetTarget {
  tabId: number;
  documentId: string;
  url: string;
}

/** Adds the style sheet once, or takes it away. It goes with its document. */
export async function setStyle(
  { tabId, documentId }: Omit<PresetTarget, 'url'>,
  css: string,
  on: boolean,
): Promise<void> {
  const sheet = { target: { tabId, documentIds: [documentId] }, css };
  await chrome.scripting.removeCSS(sheet);
  if (on) await chrome.scripting.insertCSS(sheet);
}

/** The user can take the leave back while the worker runs, and each method then throws. */
function mayRunUserScripts(): boolean {
  try {
    void chrome.userScripts.getScripts().catch(() => undefined);
    return 'execute' in chrome.userScripts;
  } catch {
    return false;
  }
}

function evaluate(program: string): void {
  try {
    // biome-ignore lint/security/noGlobalEval: running the user's own script is the job.
    globalThis.eval(program);
  } catch (error) {
    console.error('Tabduct could not run a page preset:', error);
  }
}

/**
 * In the page's own world. Chrome's way for user scripts passes a strict Content Security Policy, and exists only once
 * the user has allowed it for the extension.
 */
export async function runPresetCode({ tabId, documentId, url }: PresetTarget, code: string): Promise<void> {
  // Chrome may run it in the document that replaced the wanted one.
  const program = `if (location.origin === ${JSON.stringify(new URL(url).origin)}) void (async () => { ${code}\n})()`;
  const where = { target: { tabId, documentIds: [documentId] }, world: 'MAIN' as const, injectImmediately: true };
  await (mayRunUserScripts()
    ? chrome.userScripts.execute({ ...where, js: [{ code: program }] })
    : chrome.scripting.executeScript({ ...where, func: evaluate, args: [program] }));
}
