import type { Box } from '../../dom/frames.ts';
import { checkVisibility, fromDocument, matches } from '../../dom/native.ts';
import { walk } from '../../dom/tree.ts';
import { boxOf, overlaps, viewportBox } from '../boxes.ts';
import { grown, paintsCanvas, pseudoReachOf, reachOf } from './reach.ts';
import { isTainted, sourcesIn, sourcesOf, UNNAMED } from './sources.ts';

/** Pictures that are drawn in one place. */
export interface Drawing {
  element: Element;
  addresses: string[];
  place(): Box;
}

export interface MediaAddress {
  url: string;
  /** The address is the page's own, yet its pixels are not: it was redirected to some other site. */
  ledAway: boolean;
}

const PAINTS = ['backgroundImage', 'borderImageSource', 'maskImage', 'content', 'filter'] as const;
const SVG_PAINTS = [
  'fill',
  'stroke',
  'maskImage',
  'filter',
  'markerStart',
  'markerMid',
  'markerEnd',
  'backgroundImage',
] as const;

const OWN_PSEUDOS = new Map([
  ['details', ['::details-content']],
  ['input', ['::placeholder', '::file-selector-button']],
  ['textarea', ['::placeholder']],
]);

function paintedBy(style: CSSStyleDeclaration, element: Element): string[] {
  const names = element instanceof SVGElement ? SVG_PAINTS : PAINTS;
  return sourcesIn(names.map((name) => style[name]).join(), element);
}

function pseudosOf(element: Element, tag: string, display: string): string[] {
  if (!(element instanceof HTMLElement)) return [];
  const pseudos = ['::before', '::after', ...(OWN_PSEUDOS.get(tag) ?? [])];
  if (display !== 'inline') pseudos.push('::first-letter', '::first-line');
  if (display.includes('list-item')) pseudos.push('::marker');
  if (tag === 'dialog' && matches(element, ':modal')) pseudos.push('::backdrop');
  return pseudos;
}

/** Every picture that comes from an address, by markup or by style, in the page or within a screen of the viewport. */
export function drawings(wholePage: boolean, root: Element = fromDocument('documentElement')): Drawing[] {
  const found: Drawing[] = [];
  const near = grown(viewportBox(), Math.max(innerWidth, innerHeight));
  const enter = (element: Element, tag: string): boolean => {
    if (!wholePage && !overlaps(boxOf(element), near) && !paintsCanvas(element)) return true;
    const style = getComputedStyle(element);
    const { display } = style;
    if (display === 'none' || tag === 'defs' || tag === 'symbol') return false;
    const note = (addresses: string[], place: () => Box): void => {
      if (addresses.length > 0 && (display === 'contents' || checkVisibility(element, { opacityProperty: true })))
        found.push({ element, addresses, place });
    };
    if (style.visibility === 'visible') {
      note(tag === 'canvas' && isTainted(element) ? [UNNAMED] : sourcesOf(element), () => boxOf(element));
      note(paintedBy(style, element), () => reachOf(element));
    }
    for (const pseudo of pseudosOf(element, tag, display)) {
      const own = getComputedStyle(element, pseudo);
      if (own.content === 'none') continue;
      const bullet = pseudo === '::marker' ? sourcesIn(style.listStyleImage, element) : [];
      note([...paintedBy(own, element), ...bullet], () => pseudoReachOf(element, pseudo));
    }
    return true;
  };
  walk(root, { enter });
  return found;
}

export function mediaAddresses({ wholePage }: { wholePage: boolean }): MediaAddress[] {
  const isOwn = (url: string): boolean => url.startsWith(`${origin}/`);
  // Resource Timing withholds the status of a response that came from another site without CORS.
  const isOpaque = (entry: PerformanceEntry): boolean =>
    entry instanceof PerformanceResourceTiming && entry.responseStatus === 0;
  const away = new Set(
    performance.getEntriesByType('resource').flatMap((entry) => (isOpaque(entry) ? entry.name : [])),
  );
  const all = drawings(wholePage);
  for (const { element, addresses } of all) {
    if (addresses.every(isOwn) && isTainted(element)) for (const url of sourcesOf(element)) away.add(url);
  }
  const urls = new Set(all.flatMap(({ addresses }) => addresses));
  urls.delete(UNNAMED);
  return [...urls].map((url) => ({ url, ledAway: isOwn(url) && away.has(url) }));
}
