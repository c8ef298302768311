// The worker searches a document's text for stored secrets before each read and step, since the document must not be
// told a secret that it does not hold. This hands it the text: all of it once, and after that what has changed.

import { echoCount } from '../dom/echoes.ts';
import { attribute, attributeNames, fromDocument, isElement, queryAll, textContent } from '../dom/native.ts';
import { knownShadowRoots, shadowRootsMet } from '../dom/shadow.ts';
import { shadowRootsIn } from '../dom/tree.ts';
import { FIELDS, textInField } from './echoes.ts';

export interface WrittenRequest {
  /** The `version` of the latest answer that was searched for all the secrets there are. Left out, all is sent. */
  searched?: number;
  /** How much of the text on either side of a change could be part of the same secret. */
  reach: number;
  /** Looks at every element for a shadow root that it was given after it entered the page, of which nothing tells. */
  thorough: boolean;
}

export interface Written {
  /** What could be drawn, searched or matched by a selector. */
  text: string;
  version: number;
  echoCount: number;
  shadowRootsMet: number;
}

/** Past this many changes, following them costs more than reading the document afresh. */
const MAX_RECORDS = 10_000;
const WATCHED = { subtree: true, childList: true, attributes: true };

/** Undefined while changes are not followed. */
let records: MutationRecord[] | undefined;
/** The text that each tree and field had at the last answer. */
let texts = new WeakMap<Node, string>();
/** An answer may get lost or still be on its way, so its text is sent again until the worker names it. */
let unsearched: Pick<Written, 'text' | 'version'>[] = [];
let version = 0;

const observer = new MutationObserver((more) => {
  if (records && records.length + more.length <= MAX_RECORDS) records.push(...more);
  else stopFollowing();
});

function stopFollowing(): void {
  observer.disconnect();
  records = undefined;
}

function changedPart(node: Node, text: string, reach: number): string {
  const before = texts.get(node) ?? '';
  texts.set(node, text);
  if (text === before) return '';
  const shorter = Math.min(text.length, before.length);
  let [head, tail] = [0, 0];
  while (head < shorter && text[head] === before[head]) head++;
  while (head + tail < shorter && text[text.length - 1 - tail] === before[before.length - 1 - tail]) tail++;
  return text.slice(Math.max(0, head - reach), text.length - tail + reach);
}

/** The elements that are new or have a new attribute. Meets the shadow roots in the new ones. */
function changedElements(changes: MutationRecord[]): Set<Element> {
  const elements = new Set<Element>();
  for (const node of changes.flatMap(({ addedNodes }) => [...addedNodes])) {
    if (!isElement(node) || elements.has(node)) continue;
    elements.add(node);
    for (const tree of [node, ...shadowRootsIn(node)]) for (const each of queryAll(tree, '*')) elements.add(each);
  }
  for (const { type, target } of changes) if (type === 'attributes' && isElement(target)) elements.add(target);
  return elements;
}

function freshTexts(changes: MutationRecord[], reach: number): Set<string | null> {
  const fresh = new Set<string | null>();
  const addAttributes = (elements: Iterable<Element>): void => {
    for (const element of elements) for (const name of attributeNames(element)) fresh.add(attribute(element, name));
  };
  addAttributes(changedElements(changes));
  // A set's loop also visits the roots that are added on the way.
  const trees = new Set([document, ...knownShadowRoots()]);
  for (const tree of trees) {
    if (!texts.has(tree)) {
      observer.observe(tree, WATCHED);
      addAttributes(queryAll(tree, '*'));
      for (const root of shadowRootsIn(tree)) trees.add(root);
    }
    const top = tree instanceof ShadowRoot ? tree : fromDocument('documentElement');
    fresh.add(changedPart(tree, (top && textContent(top)) ?? '', reach));
    // No observer hears of a field's value.
    for (const field of queryAll(tree, FIELDS)) fresh.add(changedPart(field, textInField(field), reach));
  }
  return fresh;
}

export function writtenText({ searched, reach, thorough }: WrittenRequest): Written {
  if (searched === undefined || !records) {
    stopFollowing();
    [texts, unsearched] = [new WeakMap(), []];
  } else if (thorough) shadowRootsIn();
  const changes = [...(records ?? []), ...observer.takeRecords()];
  records = [];
  unsearched = unsearched.filter((each) => each.version > (searched ?? 0));
  unsearched.push({ text: [...freshTexts(changes, reach)].join('\n'), version: ++version });
  const text = unsearched.map((each) => each.text).join('\n');
  return { text, version, echoCount: echoCount(), shadowRootsMet: shadowRootsMet() };
}
