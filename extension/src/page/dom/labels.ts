import { queryAll, rootOf, tagOf } from './native.ts';
import { perTask } from './per-task.ts';

type LabelIndex = Map<Element, HTMLLabelElement[]>;

const LABELABLE = new Set(['button', 'input', 'meter', 'output', 'progress', 'select', 'textarea']);
/** For this many controls, Chrome's own search is quicker than an index. */
const FEW = 4;
const indexes = perTask(() => new Map<Node, LabelIndex>());
const searched = perTask(() => new Set<Element>());

function indexLabels(root: Document | ShadowRoot): LabelIndex {
  const index: LabelIndex = new Map();
  for (const label of queryAll(root, 'label')) {
    if (!(label instanceof HTMLLabelElement) || !label.control) continue;
    const labels = index.get(label.control);
    if (labels) labels.push(label);
    else index.set(label.control, [label]);
  }
  return index;
}

/** Like `labels`, which searches the whole document anew for each control. */
export function labelsOf(element: Element, tag: string = tagOf(element)): HTMLLabelElement[] {
  if (!LABELABLE.has(tag) && !tag.includes('-')) return [];
  if (LABELABLE.has(tag) && searched().add(element).size <= FEW) return [...(Reflect.get(element, 'labels') ?? [])];
  const root = rootOf(element);
  if (!(root instanceof Document || root instanceof ShadowRoot)) return [];
  const index = indexes().get(root) ?? indexLabels(root);
  indexes().set(root, index);
  return index.get(element) ?? [];
}
