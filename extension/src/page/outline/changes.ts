import { countElements, isConnected, isElement, rectOf } from '../dom/native.ts';
import { observeDeep } from '../dom/shadow.ts';
import { isPerceivable } from '../dom/sight.ts';
import { closestDeep, containsDeep, parentOf } from '../dom/tree.ts';
import { buildItems } from './build.ts';
import { findOverlays } from './modal.ts';
import { documentItems } from './outline.ts';
import { type Line, render } from './render.ts';
import { type Band, outside } from './view.ts';

/** A page of up to this many elements is compared whole. */
const SMALL_PAGE = 2000;
const MARGIN = 300;
const MAX_COMPARED_CHARS = 200_000;
const MAX_RECORDS = 500;
const MAX_PLACES = 30;
/** The agent has seen the lines that went, so of a longer stretch it needs only the start. */
const REMOVED = { whole: 5, start: 3 };
const MAX_WATCH_MS = 10 * 60_000;

/**
 * The outline at one moment. On a large page it covers the viewport and the surroundings of the target, and the
 * subtrees that it skipped are watched for mutations.
 */
export interface Snapshot {
  lines: Line[];
  /** The element that held each line of text. */
  parents: Map<Line, Element | null>;
  whole: boolean;
  skipped: Set<Element>;
  dialogs: Element[];
  /** Ends the watch, and returns what it saw. */
  stop(): MutationRecord[];
}

function watch(): () => MutationRecord[] {
  const records: MutationRecord[] = [];
  const keep = (more: MutationRecord[]): unknown => records.push(...more.slice(0, MAX_RECORDS - records.length));
  const observer = new MutationObserver(keep);
  const disconnect = observeDeep(observer, { childList: true, characterData: true });
  const timer = setTimeout(disconnect, MAX_WATCH_MS);
  return () => {
    keep(observer.takeRecords());
    disconnect();
    clearTimeout(timer);
    return records;
  };
}

function bandsRound(target?: Element): Band[] {
  return [{ top: 0, bottom: innerHeight }, ...(target ? [rectOf(target)] : [])].map(({ top, bottom }) => ({
    top: top - MARGIN,
    bottom: Math.min(bottom, top + innerHeight) + MARGIN,
  }));
}

/** Take it just before acting. `target` is the element that will be acted on, if it is known. */
export function snapshot(target?: Element): Snapshot {
  const { dialogs } = findOverlays();
  const skipped = new Set<Element>();
  let isOutside: ((element: Element) => boolean) | undefined;
  // Shadow trees are not counted, so a page that looked small may turn out large.
  let free = countElements() > SMALL_PAGE ? 0 : 2 * SMALL_PAGE;
  const skip = (element: Element): boolean => {
    if (free-- > 0) return false;
    isOutside ??= outside(bandsRound(target), target ? [target, ...dialogs] : dialogs);
    if (!isOutside(element)) return false;
    skipped.add(element);
    return true;
  };
  const { items, whole } = documentItems({ skip, maxChars: MAX_COMPARED_CHARS });
  const lines = render(items);
  const texts = lines.filter(({ item }) => item.kind === 'text');
  const parents = new Map(texts.map((line) => [line, parentOf(line.item.node)]));
  return { lines, parents, whole, skipped, dialogs, stop: skipped.size > 0 ? watch() : () => [] };
}

/** The elements, within skipped subtrees, that are new or whose own text changed. */
function placesChanged(records: MutationRecord[], isSkipped: (node: Node) => boolean): Element[] {
  const places = new Set<Element>();
  for (const { type, target, addedNodes } of records) {
    if (places.size >= MAX_PLACES) break;
    if (!isConnected(target) || !isSkipped(target)) continue;
    for (const node of type === 'childList' ? Iterator.from(addedNodes).take(MAX_PLACES) : [target]) {
      const place = isElement(node) ? node : parentOf(node);
      if (place && isConnected(place)) places.add(place);
    }
  }
  return [...places];
}

/** A line's end and scroll position depend on its neighbours, and are not changes of its own. */
const gist = (line: Line): string => line.text.replace(/ \|$| scroll-[xy]=\S+$/g, '');

function takeMatch(lines: Map<unknown, Line[]>, key: unknown): Line | undefined {
  return lines.get(key)?.shift();
}

function compare({ lines: before, parents }: Snapshot, after: Line[]): { changed: [string, Line][]; removed: Line[] } {
  const byNode = Map.groupBy(before, (line) => line.item.node);
  const paired = after.map((line) => ({ line, old: takeMatch(byNode, line.item.node) }));
  // Text that a page drew again, with new nodes and the same words, has not changed.
  const byText = Map.groupBy([...byNode.values()].flat(), gist);
  const differing = paired.flatMap(({ line, old }): [string, Line][] => {
    if (/^["|]*$/.test(line.text)) return [];
    if (old) return gist(old) === gist(line) ? [] : [['~', line]];
    return takeMatch(byText, gist(line)) ? [] : [['+', line]];
  });
  const left = new Set([...byText.values()].flat());
  // A page that sets an element's text makes a new node, and the old one has no parent any more.
  const rewritten = Map.groupBy(
    before.filter((line) => left.has(line) && parents.has(line)),
    (line) => parents.get(line),
  );
  const changed = differing.map(([sign, line]): [string, Line] => {
    const old = sign === '+' && line.item.kind === 'text' && takeMatch(rewritten, parentOf(line.item.node));
    return [old && left.delete(old) ? '~' : sign, line];
  });
  return { changed, removed: before.filter((line) => left.has(line)) };
}

/** The stretch of `after` within which lines changed places. A line that reads like another cannot be followed. */
function reordered(before: Line[], after: Line[]): Line[] {
  const [earlier, later] = [Map.groupBy(before, gist), Map.groupBy(after, gist)];
  const isFollowed = (line: Line): boolean => [earlier, later].every((lines) => lines.get(gist(line))?.length === 1);
  const oldOrder = before.filter(isFollowed).map(gist);
  const moved = after.filter(isFollowed).filter((line, place) => gist(line) !== oldOrder[place]);
  const [first, last] = [moved[0], moved.at(-1)];
  return first && last ? after.slice(after.indexOf(first), after.indexOf(last) + 1) : [];
}

function isGone({ item: { node } }: Line): boolean {
  const element = isElement(node) ? node : parentOf(node);
  return !isConnected(node) || !element || !isPerceivable(element);
}

function fit(lines: string[], maxChars: number): string[] {
  let room = maxChars;
  return lines.filter((line) => {
    room -= line.length + 1;
    return room >= 0;
  });
}

/** Outline lines, after `+` if new, `~` if changed, `>` if in a new order and `-` if removed. Ends the snapshot. */
export function changesSince(before: Snapshot, maxChars: number): string {
  const { skipped } = before;
  const records = before.stop();
  const isSkipped = (node: Node): boolean => closestDeep(node, (element) => skipped.has(element)) !== undefined;
  const now = documentItems({ skip: (element) => skipped.has(element), maxChars: MAX_COMPARED_CHARS });
  const opened = skipped.size > 0 ? findOverlays().dialogs.filter((dialog) => !before.dialogs.includes(dialog)) : [];
  const places = [...new Set([...opened.filter(isSkipped), ...placesChanged(records, isSkipped)])];
  const elsewhere = places
    .filter((place) => !places.some((other) => other !== place && containsDeep(other, place)))
    .flatMap((place) => buildItems(place, { maxChars }).items);
  const after = render([...now.items, ...elsewhere]);
  const compared = compare(before, after);
  const told = new Set(compared.changed.map(([, line]) => line));
  const moved = reordered(before.lines, after);
  // Where a page writes the sorted text into the old nodes, the changed lines say it all.
  if (moved.some((line) => !told.has(line))) for (const line of moved) compared.changed.push(['>', line]);
  // Where a walk stopped early, a line may only have moved past its end.
  const removed = now.whole ? compared.removed : compared.removed.slice(0, MAX_RECORDS).filter(isGone);
  const least = compared.changed.reduce((depth, [, line]) => Math.min(depth, line.depth), Number.POSITIVE_INFINITY);
  const shownRemoved = fit(
    removed.slice(0, removed.length > REMOVED.whole ? REMOVED.start : undefined).map((line) => `- ${gist(line)}`),
    compared.changed.length > 0 ? maxChars / 4 : maxChars,
  );
  const shownChanged = fit(
    compared.changed.map(([sign, line]) => `${sign} ${' '.repeat(sign === '+' ? line.depth - least : 0)}${line.text}`),
    maxChars - shownRemoved.join('\n').length,
  );
  const moreChanged = compared.changed.length - shownChanged.length;
  const moreRemoved = removed.length - shownRemoved.length;
  const lostElsewhere = records.some(
    ({ removedNodes, addedNodes, target }) => removedNodes.length > addedNodes.length && isSkipped(target),
  );
  return [
    ...shownChanged,
    ...(moreChanged > 0 ? [`… ${moreChanged} more new or changed lines: take an outline`] : []),
    ...shownRemoved,
    ...(moreRemoved > 0 ? [`… ${moreRemoved} more removed lines`] : []),
    ...(lostElsewhere ? ['… content was removed out of view'] : []),
  ].join('\n');
}
