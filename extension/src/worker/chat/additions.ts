import { ToolError } from '../../../../protocol/errors.ts';
import type { ErrorCode } from '../../../../protocol/generated/types.ts';
import { toBase64 } from '../../browser/base64.ts';
import { MAX_SIDE } from '../../browser/capture/paint.ts';
import { allFrames } from '../../browser/documents.ts';
import { siteOf } from '../../consent/origins.ts';
import { hideSecrets } from '../../saved/echoes.ts';
import { screenshot } from '../../tools/observe/screenshot.ts';
import type { Addition } from '../../ui/panel/stash.ts';
import { type MessageName, t } from '../../ui/shared/text.ts';
import type { Call, Page, TabHandle } from '../handles.ts';
import { readForUser } from '../show/gesture.ts';
import type { WorkerState } from '../state/state.ts';

type Click = chrome.contextMenus.OnClickData;
/** What was taken, or the message that says why not. */
type Taken = { mimeType: string; data: string } | MessageName;

const IMAGE_TYPE = 'image/webp';
/** The panel slides open meanwhile, and the page is laid out anew. */
const CAPTURE_TRIES = 5;

const REFUSALS: Partial<Record<ErrorCode, MessageName>> = {
  TAB_NOT_FOUND: 'panelBlockedSource',
  FRAME_NOT_FOUND: 'panelBlockedSource',
  TAB_HELD: 'panelHeldSource',
};

async function clickedPage(tab: TabHandle, chromeId: number, { frameId = 0 }: Click): Promise<Page> {
  if (frameId === 0) return tab.page();
  const { documentId } = (await allFrames(chromeId)).find((frame) => frame.frameId === frameId) ?? {};
  // The gate lists no frame that lies inside a blocked one, and refuses a name that it does not know.
  return tab.page((await tab.frames()).find((frame) => frame.documentId === documentId)?.id ?? 'unlisted');
}

async function takeText(tab: TabHandle, chromeId: number, click: Click): Promise<Taken> {
  // A PDF's viewer is closed to extensions. Chrome's own copy of a selection serves there, but has no line breaks.
  const isPdf = await (await tab.page()).ask('isPdf', null);
  const text = isPdf ? click.selectionText : await (await clickedPage(tab, chromeId, click)).ask('chosenText', null);
  if (text === null) return 'panelSecretSource';
  if (!text) return 'panelSelectionFailed';
  return { mimeType: 'text/plain', data: await toBase64(new Blob([hideSecrets(text)])) };
}

/** As the page already has it: fetching its address would have the extension contact the network. */
async function takeImage(tab: TabHandle, call: Call, page: Page, source: string): Promise<Taken> {
  const shownMedia = await tab.shownMedia(await tab.page(), page, false);
  const image = await page.ask('chosenImage', { source, mimeType: IMAGE_TYPE, maxSide: MAX_SIDE, shownMedia });
  if (image === 'blocked') return 'panelBlockedSource';
  if (image && 'data' in image) return { mimeType: IMAGE_TYPE, data: image.data };
  const width = async (): Promise<number> => (await (await tab.page()).ask('view', null)).width;
  for (let tries = 0; image && tries < CAPTURE_TRIES; tries++) {
    const before = await width();
    const [picture] = await screenshot({ ref: image.ref }, tab, call);
    if (typeof picture === 'object' && picture.type === 'image' && (await width()) === before) return picture;
  }
  return 'panelImageFailed';
}

/** Like a paste: it goes into the message being written, and to an agent only when the user sends that. */
export async function additionOf(state: WorkerState, chromeId: number, click: Click): Promise<Addition> {
  const isText = click.menuItemId === 'panelMenuSelection';
  const failed = isText ? 'panelSelectionFailed' : 'panelImageFailed';
  const take = async (tab: TabHandle, call: Call): Promise<Addition> => {
    const { url } = await tab.info();
    const taken = isText
      ? await takeText(tab, chromeId, click)
      : await takeImage(tab, call, await clickedPage(tab, chromeId, click), click.srcUrl ?? '');
    if (typeof taken === 'string') return { failure: t(taken) };
    const name = t(isText ? 'panelSelectionName' : 'panelImageName', siteOf(url));
    return { upload: { name, mimeType: taken.mimeType, data: taken.data, source: hideSecrets(url) } };
  };
  return readForUser(state, chromeId, new AbortController().signal, take).catch((error: unknown) => ({
    failure: t(REFUSALS[ToolError.from(error).code] ?? failed),
  }));
}
