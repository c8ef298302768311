import { fromBase64, toBase64 } from './base64.ts';
import { captureFrontTab, inCaptureTurn } from './capture/front-tab.ts';

export const IMAGE_TYPE = 'image/webp';
const MAX_SIDE = 2000;
/** The panel opens meanwhile, and the page is laid out anew. */
const CAPTURE_TRIES = 3;

type Look = { data: string } | { box: [x: number, y: number, width: number, height: number] } | undefined;

/** Runs in the page. Another site's image cannot be read there, so of that it gives the place on the screen. */
function look(source: string, type: string, maxSide: number): Look {
  const all = (root: Document | ShadowRoot): Element[] =>
    [...root.querySelectorAll('*')].flatMap((each) => (each.shadowRoot ? all(each.shadowRoot) : each));
  const images = all(document)
    .filter((each) => each instanceof HTMLImageElement)
    .filter(({ currentSrc, src, naturalWidth }) => naturalWidth > 0 && [currentSrc, src].includes(source));
  for (const image of images) {
    try {
      const scale = Math.min(1, maxSide / Math.max(image.naturalWidth, image.naturalHeight));
      const [width, height] = [Math.ceil(image.naturalWidth * scale), Math.ceil(image.naturalHeight * scale)];
      const canvas = Object.assign(document.createElement('canvas'), { width, height });
      canvas.getContext('2d')?.drawImage(image, 0, 0, width, height);
      return { data: canvas.toDataURL(type).replace(/^[^,]*,/, '') };
    } catch {
      const { left, top, right, bottom } = image.getBoundingClientRect();
      const [x, y] = [Math.max(0, left), Math.max(0, top)];
      const { clientWidth } = document.documentElement;
      const [width, height] = [Math.min(clientWidth, right) - x, Math.min(innerHeight, bottom) - y];
      // What lies over the image would be in the picture too.
      const root = image.getRootNode() as Document | ShadowRoot;
      const grid = [0.1, 0.3, 0.5, 0.7, 0.9];
      const isBare = grid.every((a) =>
        grid.every((b) => root.elementFromPoint(x + a * width, y + b * height) === image),
      );
      const ratio = devicePixelRatio;
      if (isBare && window === parent) return { box: [x * ratio, y * ratio, width * ratio, height * ratio] };
    }
  }
  return undefined;
}

async function crop(screen: string, [x, y, width, height]: [number, number, number, number]): Promise<string> {
  const bitmap = await createImageBitmap(new Blob([fromBase64(screen)]), x, y, width, height);
  const canvas = new OffscreenCanvas(bitmap.width, bitmap.height);
  canvas.getContext('bitmaprenderer')?.transferFromImageBitmap(bitmap);
  return toBase64(await canvas.convertToBlob({ type: IMAGE_TYPE }));
}

/** In base64, as the page already has it: fetching its address would have the extension contact the network. */
export async function takeImage(tabId: number, frameId: number, source: string): Promise<string | undefined> {
  const lookNow = async (): Promise<Look> => {
    const target = { tabId, frameIds: [frameId] };
    const [frame] = await chrome.scripting.executeScript({ target, func: look, args: [source, IMAGE_TYPE, MAX_SIDE] });
    return frame?.result ?? undefined;
  };
  for (let tries = 0; tries < CAPTURE_TRIES; tries++) {
    const before = await lookNow();
    if (!before || 'data' in before) return before?.data;
    const screen = await inCaptureTurn(new AbortController().signal, () => captureFrontTab(tabId, 'png'));
    if (screen && JSON.stringify(await lookNow()) === JSON.stringify(before)) return crop(screen, before.box);
  }
  return undefined;
}
