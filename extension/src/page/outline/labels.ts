import { nameOf } from '../dom/name.ts';
import { matches, parentNode, queryAll } from '../dom/native.ts';
import { roleOf } from '../dom/role.ts';
import { isPerceivable } from '../dom/sight.ts';
import { dropRepeats, withLines } from './classify.ts';
import { detailOf } from './detail.ts';
import type { Item } from './item.ts';

const MAX_LABEL = 100;

/** Authors often forget `for`. A label beside the only field of its parent is taken to name that field. */
function nameNeighbour(label: Item, fields: Map<Node, Item>): void {
  const parent = parentNode(label.node);
  const neighbours = parent instanceof Element ? queryAll(parent, 'input:not([type=hidden]), select, textarea') : [];
  const field = neighbours.length === 1 && neighbours[0] ? fields.get(neighbours[0]) : undefined;
  const inside = withLines(label.children);
  const text = inside.map(({ name }) => name).join(' ');
  if (!field || field.name || !text || text.length > MAX_LABEL || inside.some(({ kind }) => kind !== 'text')) return;
  field.name = text;
  field.detail = field.detail.replace(/ hint="(?:[^"\\]|\\.)*"$/, '');
  label.children = [];
}

/** A label's text is its field's name, and is not said twice. A label stands in for a checkbox that is not drawn. */
export function resolveLabel(label: Item, fields: Map<Node, Item>): void {
  const field = label.node instanceof HTMLLabelElement ? label.node.control : null;
  const listed = field && fields.get(field);
  if (!field) nameNeighbour(label, fields);
  else if (listed) dropRepeats(label, listed.name);
  else if (matches(field, '[type=checkbox],[type=radio]') && !isPerceivable(field)) {
    const role = roleOf(field);
    const name = nameOf(field, role);
    Object.assign(label, { kind: 'control', role, name, detail: detailOf(field, 'input', role, name, false) });
    dropRepeats(label, name);
  }
}
