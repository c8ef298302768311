// A page may write a stored secret out as ordinary text. The worker finds it, and pictures then mask it.

import { holdsEcho, seeksEchoes } from '../dom/echoes.ts';
import type { Box } from '../dom/frames.ts';
import { firstChild, fromDocument, isElement, nextSibling, tagOf, textContent } from '../dom/native.ts';
import { queryAllDeep, shadowRootsIn } from '../dom/tree.ts';
import { boxWithContents } from './boxes.ts';

const roots = (): Node[] => [fromDocument('documentElement'), ...shadowRootsIn()];

export const FIELDS = 'input, textarea';

export const textInField = (field: Element): string =>
  field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement
    ? `${field.value}\n${field.placeholder}`
    : '';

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
  return [...roots().flatMap(holdersIn), ...queryAllDeep(FIELDS).filter((field) => holdsEcho(textInField(field)))];
}

export const echoBox = (holder: Element): Box => boxWithContents(holder, [holder]);
