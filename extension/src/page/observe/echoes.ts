// A page may write a stored secret out as ordinary text. The worker finds it, and pictures then mask it.

import { holdsEcho, seeksEchoes } from '../dom/echoes.ts';
import type { Box } from '../dom/frames.ts';
import {
  attribute,
  attributeNames,
  firstChild,
  fromDocument,
  isElement,
  nextSibling,
  tagOf,
  textContent,
} from '../dom/native.ts';
import { queryAllDeep, shadowRootsIn } from '../dom/tree.ts';
import { boxOf } from './boxes.ts';

const roots = (): Node[] => [fromDocument('documentElement'), ...shadowRootsIn()];

const fields = (): Element[] => queryAllDeep('input, textarea');

const textInField = (field: Element): string =>
  field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement
    ? `${field.value}\n${field.placeholder}`
    : '';

/** All that could be drawn, searched or matched by a selector. */
export function writtenText(_params: null): string {
  const texts = new Set([...roots().map(textContent), ...fields().map(textInField)]);
  for (const element of queryAllDeep('*')) {
    for (const name of attributeNames(element)) texts.add(attribute(element, name));
  }
  return [...texts].join('\n');
}

function holdersIn(node: Node): Element[] {
  if (!holdsEcho(textContent(node))) return [];
  const element = node instanceof ShadowRoot ? node.host : node;
  if (!isElement(element)) return [];
  if (tagOf(element) === 'select') return [element];
  const inner: Element[][] = [];
  let rest = '';
  for (let child = firstChild(node); child; child = nextSibling(child)) {
    const holders = isElement(child) ? holdersIn(child) : [];
    inner.push(holders);
    if (child.nodeType !== Node.COMMENT_NODE) rest += holders.length > 0 ? '\n' : textContent(child);
  }
  return holdsEcho(rest) ? [element] : inner.flat();
}

/** The smallest elements that each show a whole echo. */
export function echoHolders(): Element[] {
  if (!seeksEchoes()) return [];
  return [...roots().flatMap(holdersIn), ...fields().filter((field) => holdsEcho(textInField(field)))];
}

/** Text can run out of its element's box. */
export function echoBox(holder: Element): Box {
  const range = new Range();
  range.selectNodeContents(holder);
  const boxes = [boxOf(holder), ...range.getClientRects()].filter(({ width, height }) => width > 0 || height > 0);
  if (boxes.length === 0) return boxOf(holder);
  const least = (value: (box: Box) => number): number => boxes.map(value).reduce((a, b) => Math.min(a, b));
  const [x, y] = [least((box) => box.x), least((box) => box.y)];
  return { x, y, width: -least((box) => x - box.x - box.width), height: -least((box) => y - box.y - box.height) };
}
