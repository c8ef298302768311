export const HIDDEN = '(hidden)';

export type Header = [name: string, value: string];
/** Whether the agent may see something from `url` that happened while the tab was at `topUrl`. */
export type MaySee = (topUrl: string, url: string) => boolean;
/** The top document's origin, then those of the frames down to where something happened. */
export type Lineage = [top: string, ...frames: string[]];

/** The site filter knows http and https. */
function asWeb(url: string): string {
  return url.replace(/^ws/i, 'http');
}

export function isVisible(maySee: MaySee, lineage: Lineage, url: string = lineage[0]): boolean {
  return [...lineage, asWeb(url)].every((each) => maySee(lineage[0], each));
}

/** Replaces each address in `text` that the agent may not see. */
export function hideAddresses(text: string, isShown: (url: string) => boolean): string {
  return text.replace(/\b(?:https?|wss?):\/\/[^\s"'<>\\]+/gi, (url) => {
    const site = /^[^/]+\/\/(?:[^/?#@]*@)?(?:\[[^\]]*\]|[^/?#:;,()]*)(?::\d+)?/.exec(url)?.[0] ?? url;
    return isShown(asWeb(site)) ? url : HIDDEN;
  });
}

/**
 * The headers of a navigation name where the tab was and where it goes, which the lock hides too, so there an
 * address is judged as a top document's.
 */
export function hideInHeaders(
  headers: Header[],
  request: { url: string; type: string; lineage: Lineage },
  maySee: MaySee,
): Header[] {
  return headers.map(([name, value]) => {
    const isPlace = request.type === 'main_frame' && /^(?:location|refresh|referer|origin)$/i.test(name);
    const isShown = (url: string): boolean => maySee(isPlace ? url : request.lineage[0], url);
    const target = /^(?:content-)?location$/i.test(name) ? URL.parse(value, request.url)?.href : undefined;
    return [name, target && !isShown(target) ? HIDDEN : hideAddresses(value, isShown)];
  });
}
