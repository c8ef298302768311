import { queryAllDeep } from '../dom/tree.ts';

/** Chrome's built-in PDF viewer. */
const VIEWER_ORIGIN = 'chrome-extension://mhjfbmdgcfjbbpaeojofohoefgiehjai';
const VIEWER = 'iframe[type="application/pdf"]';
const WAIT_MS = 2500;
const ASK_EVERY_MS = 100;

let known: string | undefined;

/** A viewer gives only what is selected, so all of it is selected first. */
function textFrom(findViewer: () => Element | null | undefined, isStarting: boolean): Promise<string | undefined> {
  const { promise, resolve } = Promise.withResolvers<string | undefined>();
  const hear = ({ origin, data }: MessageEvent): void => {
    if (origin === VIEWER_ORIGIN && data?.type === 'getSelectedTextReply') resolve(String(data.selectedText));
  };
  // A viewer that has started holds these back until the file has loaded. One that has not loses them.
  const ask = (): void => {
    const viewer = (findViewer() as HTMLIFrameElement | null | undefined)?.contentWindow;
    for (const type of ['selectAll', 'getSelectedText']) viewer?.postMessage({ type }, '*');
  };
  addEventListener('message', hear);
  ask();
  const asking = isStarting ? setInterval(ask, ASK_EVERY_MS) : undefined;
  const limit = setTimeout(resolve, WAIT_MS, undefined);
  return promise.finally(() => {
    clearInterval(asking);
    clearTimeout(limit);
    removeEventListener('message', hear);
  });
}

/** No message clears a viewer's selection. So the text is taken from a second viewer, which nobody sees. */
async function textOfCopy(): Promise<string | undefined> {
  const cached = await fetch(location.href, { cache: 'only-if-cached', mode: 'same-origin' }).catch(() => undefined);
  const file = await cached?.blob().catch(() => undefined);
  if (!cached?.ok || file?.type !== 'application/pdf') return undefined;
  const frame = document.createElement('iframe');
  frame.src = URL.createObjectURL(file);
  frame.style.cssText = 'position:fixed;top:0;opacity:0';
  frame.inert = true;
  document.documentElement.append(frame);
  const findViewer = (): Element | null | undefined => {
    const body = frame.contentDocument?.body;
    return body && chrome.dom.openOrClosedShadowRoot(body)?.querySelector(VIEWER);
  };
  try {
    return await textFrom(findViewer, true);
  } finally {
    frame.remove();
    URL.revokeObjectURL(frame.src);
  }
}

/** The text of the PDF that this document shows, or nothing if no viewer answers. Nothing is downloaded again. */
export async function pdfText(): Promise<string | undefined> {
  known ??= (await textOfCopy()) ?? (await textFrom(() => queryAllDeep(VIEWER)[0], false));
  return known;
}
