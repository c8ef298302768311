import { computeName, contentOf } from '../dom/name.ts';
import { attribute, matches, rectOf } from '../dom/native.ts';
import { CONTROL_ROLES, NAMED_BY_CONTENT } from '../dom/role.ts';
import { flatten } from '../dom/text.ts';
import { detailOf, valueDetail } from './detail.ts';
import { awaitsPicture } from './graphics.ts';
import { hintDetail } from './hint.ts';
import { type Item, type Kind, newItem } from './item.ts';
import { isGrip, isInviting } from './pointer.ts';

const MAX_CLICKABLE_NAME = 150;
const MAX_SPAN = 50;

const kinds = (kind: Kind, roles: string): [string, Kind][] => roles.split(' ').map((role) => [role, kind]);
const KINDS = new Map<string, Kind>([
  ...kinds('control', [...CONTROL_ROLES].join(' ')),
  ...kinds('container', 'alert alertdialog application banner complementary contentinfo dialog feed form grid group'),
  ...kinds('container', 'log main menu menubar navigation radiogroup region search status table tablist tabpanel'),
  ...kinds('container', 'toolbar tooltip tree treegrid article'),
  ...kinds('media', 'audio canvas img meter progressbar video'),
  ...kinds('cell', 'cell columnheader gridcell rowheader'),
  ['heading', 'heading'],
  ['iframe', 'frame'],
  ['listitem', 'group'],
  ['row', 'row'],
]);
/** What is inside these is not drawn, or is told as their value. */
export const LEAF_TAGS = new Set('audio embed frame iframe img input meter progress select textarea video'.split(' '));

export interface Classified {
  item: Item;
  /** Nothing inside the element needs a line. */
  complete: boolean;
}

function headingLevel(element: Element, tag: string): string {
  const level = attribute(element, 'aria-level') ?? tag.slice(1);
  return /^[1-9]$/.test(level) ? ` h${level}` : '';
}

/** The item for an element with a role, if the role gets one. */
export function classify(
  element: Element,
  tag: string,
  role: string,
  covered: boolean,
  whole: boolean,
): Classified | undefined {
  const kind = KINDS.get(role);
  if (!kind) return undefined;
  const item = newItem(kind, element, role, '', covered);
  if (kind === 'group' || kind === 'frame') return { item, complete: kind === 'frame' };
  if (kind === 'row' || kind === 'cell') {
    item.detail = detailOf(element, tag, role, '', false);
    return { item, complete: false };
  }
  const name = computeName(element, tag, role);
  item.name = name.text;
  item.detail = kind === 'heading' ? headingLevel(element, tag) : detailOf(element, tag, role, name.text, whole);
  if (role === 'img' && !name.text) return undefined;
  return { item, complete: name.complete || LEAF_TAGS.has(tag) };
}

export const DRAG_HANDLES = '.ui-sortable-handle,.ui-draggable-handle';
const DRAGGABLE = `[draggable=true],${DRAG_HANDLES}`;
/** How Alpine, Livewire, Phoenix, htmx and Bootstrap say in the markup that they listen for clicks. */
const FRAMEWORK_HANDLERS = String.raw`[\@click],[x-on\:click],[wire\:click],[phx-click],:is([hx-get],[hx-post],[hx-delete]):not(form,[hx-trigger]),[data-bs-dismiss],[data-dismiss],[data-bs-target],[data-toggle][data-target]`;
/** An element with a handler in its markup, or that takes the focus or can be dragged. */
export const HAS_HANDLER =
  '[onclick],[onmousedown],[onmouseup],[onpointerdown],[ondblclick],[onmouseenter],[onmouseover],a[data-handler],a[title]:not([href]),[ng-click],[jsaction*="click:"],[data-action*="click->"],' +
  `${FRAMEWORK_HANDLERS},${DRAGGABLE},[tabindex]:not([tabindex^="-"])`;

export function clickable(element: Element, covered: boolean): Item {
  const label = flatten(attribute(element, 'aria-label')?.slice(0, MAX_CLICKABLE_NAME) ?? '');
  const drags = matches(element, DRAGGABLE) || isGrip(getComputedStyle(element).cursor);
  const item = newItem('control', element, 'clickable', label, covered);
  item.detail = detailOf(element, '', '', '', false) + (drags ? ' draggable' : '');
  return item;
}

/** The items that have a line, out of those that only hold others. */
export function withLines(items: Item[]): Item[] {
  return items.flatMap((item) => (item.kind === 'plain' || item.kind === 'group' ? withLines(item.children) : item));
}

const isWords = (item: Item): boolean =>
  item.kind === 'text' || (item.role === 'img' && !item.detail && item.children.length === 0);

/** Takes out the text that a name already gave. */
export function dropRepeats(holder: Item, name: string): void {
  holder.children = withLines(holder.children).filter((child) => !isWords(child) || !name.includes(child.name));
}

/** Holds controls and nothing else. With no cursor to invite a click, it listens for theirs. */
function isWrapper(element: Element, children: Item[]): boolean {
  if (children.length === 0 || children.some(({ kind }) => kind !== 'control')) return false;
  return children.length === 1 || !(isInviting(getComputedStyle(element).cursor) || matches(element, HAS_HANDLER));
}

function finishClickable(item: Item, element: Element): void {
  const children = withLines(item.children);
  const text = children.every(isWords) ? children.map((child) => child.name).join(' ') : undefined;
  if (!item.name && isWrapper(element, children)) item.kind = 'plain';
  else if (text !== undefined && text.length <= MAX_CLICKABLE_NAME && !item.name) {
    const { width, height } = rectOf(element);
    item.name = text || flatten(attribute(element, 'title')?.slice(0, MAX_CLICKABLE_NAME) ?? '') || contentOf(element);
    item.children = [];
    if (!text && (width === 0 || height === 0) && !awaitsPicture(element)) item.kind = 'plain';
  } else {
    const [first] = children;
    if (!item.name && first?.kind === 'text' && first.name.length <= MAX_CLICKABLE_NAME) item.name = first.name;
    dropRepeats(item, item.name);
  }
}

/** A tab often holds nothing but a link of the same name to its panel, and a click on the tab follows it. */
function isOwnJump({ role, name, children: [link, ...others] }: Item): boolean {
  return (
    role === 'tab' &&
    others.length === 0 &&
    link?.role === 'link' &&
    link.name === name &&
    /^( #\S*)?$/.test(link.detail)
  );
}

function finishControl(item: Item, element: Element, whole: boolean): void {
  if (item.role === 'clickable') finishClickable(item, element);
  else if (item.children.length > 0) {
    const children = withLines(item.children);
    const onlyText = children.every((child) => child.kind === 'text');
    const text = children.map((child) => child.name);
    if (NAMED_BY_CONTENT.has(item.role) || !onlyText || item.role === 'listbox') {
      if (!item.name && onlyText && text.join(' ').length <= MAX_CLICKABLE_NAME) item.name = text.join(' ');
      dropRepeats(item, item.name);
      if (isOwnJump(item)) item.children = [];
    } else if (!item.detail.startsWith(' value=')) {
      item.detail = valueDetail(text.join('\n'), whole) + item.detail;
      item.children = [];
    }
  }
  const saysNothing = !item.name && item.children.length === 0 && (item.role !== 'link' || !item.detail);
  if (saysNothing) item.detail += hintDetail(element);
}

/** A cell that spans columns is followed by empty ones, so that those after it stay under their headers. */
export function spannedCells({ node, covered }: Item): Item[] {
  const more = node instanceof HTMLTableCellElement ? Math.min(node.colSpan, MAX_SPAN) - 1 : 0;
  return Array.from({ length: more }, () => newItem('cell', node, '', '', covered));
}

/** The same for the rows under a cell that spans several. */
function fillRowSpans(table: Item): void {
  /** For each column, how many more rows it is taken in. */
  const taken: number[] = [];
  for (const row of table.children.filter(({ kind }) => kind === 'row')) {
    row.children = row.children.reduce<Item[]>((cells, cell) => {
      while ((taken[cells.length] ?? 0) > 0) cells.push(newItem('cell', row.node, '', '', row.covered));
      taken[cells.length] = cell.node instanceof HTMLTableCellElement ? cell.node.rowSpan : 1;
      cells.push(cell);
      return cells;
    }, []);
    for (const [column, rows] of taken.entries()) taken[column] = (rows ?? 0) - 1;
  }
}

/** Runs once the item's children are known. */
export function finish(item: Item, element: Element, whole: boolean): void {
  if (item.kind === 'control') finishControl(item, element, whole);
  else if (item.kind === 'heading' || item.kind === 'media') {
    dropRepeats(item, item.name);
    if (item.kind === 'heading' && !item.name && item.children.length === 0) item.kind = 'plain';
  } else if (item.kind === 'container') {
    if (element instanceof HTMLTableElement && element.querySelector('[rowspan]')) fillRowSpans(item);
    const [first] = item.children;
    if (first?.kind === 'text' && first.name === item.name) item.children.shift();
    const isEmpty = item.children.length === 0 && !item.detail && !(item.name && first);
    if (isEmpty) item.kind = 'plain';
    else if (item.role === 'group' && !item.name && !item.detail) item.kind = 'plain';
  }
}
