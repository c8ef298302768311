import { queryAll, textContent } from '../dom/native.ts';
import { parentOf, walk } from '../dom/tree.ts';

export type Part = Element | Text;

/** The elements and their ancestors, as drawn. */
export function withAncestors(elements: Iterable<Element>): Set<Element> {
  const found = new Set<Element>();
  for (const element of elements) {
    for (let step: Element | null = element; step && !found.has(step); step = parentOf(step)) found.add(step);
  }
  return found;
}

function remembering<Value>(compute: (part: Part) => Value): (part: Part) => Value {
  const known = new Map<Part, Value>();
  return (part) => {
    const value = known.get(part) ?? compute(part);
    known.set(part, value);
    return value;
  };
}

/** The page's children and raw text through shadow roots and slots, for as long as it does not change. */
export class Drawn {
  /** The elements whose `textContent` is not what they draw. */
  readonly #composed: Set<Node>;

  constructor(roots: ShadowRoot[]) {
    this.#composed = withAncestors(roots.flatMap((root) => [root.host, ...queryAll(root, 'slot')]));
  }

  readonly childrenOf = remembering((parent): Part[] => {
    const children: Part[] = [];
    const enter = (element: Element): boolean => {
      if (element !== parent) children.push(element);
      return element === parent;
    };
    walk(parent, { enter, text: (node) => children.push(node) });
    return children;
  });

  readonly textOf = remembering((part): string => {
    if (!this.#composed.has(part)) return textContent(part) ?? '';
    const texts: string[] = [];
    const enter = (element: Element): boolean => {
      const isComposed = this.#composed.has(element);
      if (!isComposed) texts.push(this.textOf(element));
      return isComposed;
    };
    walk(part, { enter, text: (node) => texts.push(node.data) });
    return texts.join('');
  });
}
