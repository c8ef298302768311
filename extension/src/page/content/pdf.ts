import { queryAllDeep } from '../dom/tree.ts';

/** Chrome's built-in PDF viewer. */
const VIEWER_ORIGIN = 'chrome-extension://mhjfbmdgcfjbbpaeojofohoefgiehjai';
const WAIT_MS = 2500;

/**
 * The text of the PDF that this document shows, or nothing if the viewer does not answer. The viewer gives only
 * what is selected, so all of it is selected first. Nothing is downloaded again.
 */
export function pdfText(): Promise<string | undefined> {
  const [holder] = queryAllDeep('iframe[type="application/pdf"]');
  const viewer = holder instanceof HTMLIFrameElement ? holder.contentWindow : null;
  if (!viewer) return Promise.resolve(undefined);
  return new Promise((resolve) => {
    const signal = AbortSignal.timeout(WAIT_MS);
    signal.addEventListener('abort', () => resolve(undefined));
    const hear = ({ origin, data }: MessageEvent): void => {
      if (origin === VIEWER_ORIGIN && data?.type === 'getSelectedTextReply') resolve(String(data.selectedText));
    };
    addEventListener('message', hear, { signal });
    // The viewer holds these back until the file has loaded.
    for (const type of ['selectAll', 'getSelectedText']) viewer.postMessage({ type }, '*');
  });
}
