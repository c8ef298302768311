import { queryAllDeep } from '../dom/tree.ts';

export const MEDIA_SELECTOR = 'img, video, image, input[type=image]';

function addressesOf(element: Element): string[] {
  if (element instanceof HTMLImageElement) return [element.currentSrc, element.src];
  if (element instanceof HTMLVideoElement) return [element.currentSrc, element.poster];
  if (element instanceof SVGImageElement) return [element.href.baseVal];
  return element instanceof HTMLInputElement && element.type === 'image' ? [element.src] : [];
}

/** The sites from which an element draws. */
export function mediaOriginsOf(element: Element): string[] {
  const addresses = addressesOf(element).flatMap((address) => (address && URL.parse(address, element.baseURI)) || []);
  return addresses.filter(({ protocol }) => protocol.startsWith('http')).map(({ origin }) => origin);
}

export function mediaOrigins(_params: null): string[] {
  return [...new Set(queryAllDeep(MEDIA_SELECTOR).flatMap(mediaOriginsOf))];
}
