import { attribute, parentNode, queryAll, rootOf, tagOf } from '../dom/native.ts';
import { kit } from './borrowed.ts';

/** Never `value`, which may mirror a secret. */
const NAMING_ATTRIBUTES = ['data-testid', 'name'];
const MAX_LENGTH = 500;

/** Escaped for CSS, a stored secret would not be recognized. */
function namingText(element: Element, name: string): string | null {
  const text = attribute(element, name);
  return kit.holdsEcho(text) ? null : text;
}

/** The ways to name an element among its siblings, the most lasting first. */
function partsFor(element: Element): string[] {
  const [tag, id, parent] = [CSS.escape(tagOf(element)), namingText(element, 'id'), parentNode(element)];
  const named = NAMING_ATTRIBUTES.flatMap((name) => {
    const value = namingText(element, name);
    return value ? `${tag}[${name}=${CSS.escape(value)}]` : [];
  });
  const siblings = parent instanceof Element ? queryAll(parent, ':scope > *') : (parent?.children ?? []);
  const alike = [...siblings].filter((each) => tagOf(each) === tagOf(element));
  const placed = alike.length > 1 ? `${tag}:nth-of-type(${alike.indexOf(element) + 1})` : tag;
  return [...(id ? [`#${CSS.escape(id)}`] : []), ...named, placed];
}

/** A selector that matches this element alone. CSS cannot tell two copies of a shadow tree apart, so there may be none. */
export function selectorOf(element: Element): string | undefined {
  const root = rootOf(element);
  const tree = root instanceof ShadowRoot ? root : document;
  let path = '';
  for (let each: Node | null = element; each instanceof Element && path.length < MAX_LENGTH; each = parentNode(each)) {
    const tried = partsFor(each).map((part) => part + path);
    const found = tried.find((one) => queryAll(tree, one).length === 1 && kit.queryAllDeep(one).length === 1);
    if (found) return found.length > MAX_LENGTH ? undefined : found;
    path = ` > ${tried.at(-1)}`;
  }
  return undefined;
}
