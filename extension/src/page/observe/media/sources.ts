import { attribute, baseUri, queryAll, rootOf } from '../../dom/native.ts';

/** Stands for a picture that is known to be some other site's, but not whose. It is never among those shown. */
export const UNNAMED = 'unnamed';

/** SVG elements whose `href` is something that they draw. */
const DRAWS_HREF = 'image, feImage, use, pattern';

/** Without its fragment, as the network knows it. Nothing for what the page holds itself, such as data: and blob:. */
function webAddress(written: string, element: Element): string[] {
  const url = written ? URL.parse(written, baseUri(element)) : null;
  if (!url?.protocol.startsWith('http')) return [];
  url.hash = '';
  return [url.href];
}

function hrefOf(element: Element): string {
  return attribute(element, 'href') ?? attribute(element, 'xlink:href') ?? '';
}

/** The addresses behind a reference. One such as `#logo` stands for all that this part of the page draws. */
export function resolve(reference: string, from: Element, seen: Set<Element> = new Set()): string[] {
  if (!reference.startsWith('#')) return webAddress(reference, from);
  const root = rootOf(from);
  const [target] = queryAll(root instanceof ShadowRoot ? root : document, `#${CSS.escape(reference.slice(1) || '-')}`);
  if (!target || seen.has(target)) return [];
  seen.add(target);
  const parts = [target, ...queryAll(target, DRAWS_HREF)].filter((part) => part instanceof SVGElement);
  return parts.flatMap((part) => resolve(hrefOf(part), part, seen));
}

/** The addresses that an element's own markup makes it draw. */
export function sourcesOf(element: Element): string[] {
  const all = (...written: string[]): string[] => written.flatMap((each) => webAddress(each, element));
  if (element instanceof HTMLImageElement) return all(element.currentSrc, element.src);
  if (element instanceof HTMLVideoElement) return all(element.currentSrc, element.poster);
  if (element instanceof HTMLInputElement) return element.type === 'image' ? all(element.src) : [];
  if (element instanceof SVGImageElement) return all(element.href.animVal);
  return element instanceof SVGUseElement ? resolve(element.href.animVal, element) : [];
}

/** The addresses in a computed CSS value, where Chrome always puts them in double quotes. */
export function sourcesIn(value: string, element: Element): string[] {
  if (!value.includes('url(')) return [];
  const written = [...value.matchAll(/url\("(?!data:)([^"\\]*(?:\\.[^"\\]*)*)"\)/g)];
  return written.flatMap(([, url = '']) => resolve(url.replace(/\\(.)/g, '$1'), element));
}

let probe: OffscreenCanvasRenderingContext2D | null | undefined;

/** Whether the element holds pixels that its own page may not read (HTML, "origin-clean flag"). */
export function isTainted(element: Element): boolean {
  const isPicture = element instanceof HTMLImageElement || element instanceof HTMLVideoElement;
  if (!isPicture && !(element instanceof HTMLCanvasElement)) return false;
  probe ??= new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  try {
    // Drawn out of bounds, it taints the probe and costs no decoding.
    probe?.drawImage(element, -2, -2, 1, 1);
    probe?.getImageData(0, 0, 1, 1);
    return false;
  } catch (error) {
    // The other errors are for a broken image and an empty canvas.
    if (!(error instanceof DOMException && error.name === 'SecurityError')) return false;
    probe = undefined;
    return true;
  }
}
