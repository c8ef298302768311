import { isElement } from '../dom/native.ts';
import { refOf } from '../refs.ts';
import { withLines } from './classify.ts';
import { type Item, quoted } from './item.ts';

export interface Line {
  item: Item;
  depth: number;
  /** Without its indentation, and without `covered`, which a dialog would otherwise change on every line. */
  text: string;
}

/** Containers that are worth a ref: to scope an outline, or to scroll. */
const SCOPES = /^(alertdialog|article|dialog|feed|form|grid|log|main|navigation|region|table|tabpanel|tree|treegrid)$/;

function hasRef(item: Item): boolean {
  if (item.kind === 'container') return SCOPES.test(item.role) || item.detail !== '';
  if (item.kind === 'media') return item.role !== 'img' || item.detail !== '';
  return item.kind !== 'text' && ((item.kind !== 'row' && item.kind !== 'cell') || item.detail !== '');
}

/** `[e12] button "Save"`, then value and state. */
export function describe(item: Item, withRef: boolean = hasRef(item), name: string = item.name): string {
  if (item.kind === 'text') return quoted(name);
  const ref = withRef && isElement(item.node) ? `[${refOf(item.node)}] ` : '';
  return `${ref}${item.role}${name && ` ${quoted(name)}`}${item.detail}`;
}

const isOnlyText = ({ kind, children }: Item): boolean =>
  kind === 'text' || ((kind === 'plain' || kind === 'group') && children.every(isOnlyText));

/** The cell's text, if that is all it holds. */
export function plainCell(cell: Item): string | undefined {
  if (cell.kind !== 'cell' || cell.detail || !cell.children.every(isOnlyText)) return undefined;
  const text = withLines(cell.children)
    .map((item) => item.name)
    .join(' ');
  return text.length < 1500 ? text : undefined;
}

class Renderer {
  readonly lines: Line[] = [];

  all(items: Item[], depth: number): void {
    for (const item of items) this.item(item, depth);
  }

  private item(item: Item, depth: number): void {
    if (item.kind === 'plain') this.all(item.children, depth);
    else if (item.kind === 'group') this.group(item, depth);
    else if (item.kind === 'row') this.row(item, depth);
    else if (item.kind === 'cell') this.cell(item, depth);
    else {
      // A heading that is one link, or a dialog that starts with its title, says the name once.
      const repeated = item.kind !== 'control' && item.name !== '' && item.children[0]?.name === item.name;
      this.lines.push({ item, depth, text: describe(item, hasRef(item), repeated ? '' : item.name) });
      this.all(item.children, depth + 1);
    }
  }

  private group({ children }: Item, depth: number): void {
    const start = this.lines.length;
    for (const child of children) this.item(child, this.lines.length === start ? depth : depth + 1);
  }

  private cell(cell: Item, depth: number): void {
    if (!cell.detail) this.all(cell.children, depth);
    else {
      const text = plainCell({ ...cell, detail: '' });
      this.lines.push({ item: cell, depth, text: describe(cell, true, text ?? '') });
      if (text === undefined) this.all(cell.children, depth + 1);
    }
  }

  /** Cells of plain text share a line. A bar ends each cell but the last, on whichever line that falls. */
  private row(row: Item, depth: number): void {
    const cells = withLines(row.children);
    while (cells.length > 0 && cells.at(-1)?.kind === 'cell' && plainCell(cells.at(-1) ?? row) === '') cells.pop();
    if (cells.length <= 1 && !row.detail) {
      this.all(cells, depth);
      return;
    }
    const head: Line = { item: row, depth, text: `${describe(row)} ` };
    this.lines.push(head);
    let open: Line | undefined = head;
    for (const [index, cell] of cells.entries()) {
      const text = plainCell(cell);
      if (text === undefined) {
        this.item(cell, depth + 1);
        open = undefined;
      } else if (open) open.text += quoted(text);
      else {
        open = { item: cell, depth: depth + 1, text: quoted(text) };
        this.lines.push(open);
      }
      const last = this.lines.at(-1);
      if (last && index < cells.length - 1) last.text += open ? '|' : ' |';
    }
    head.text = head.text.trimEnd();
  }
}

export function render(items: Item[]): Line[] {
  const renderer = new Renderer();
  renderer.all(items, 0);
  return renderer.lines;
}

export function marked({ item, text }: Line): string {
  return item.covered && item.kind === 'control' ? text.replace(/( \|)?$/, ' covered$1') : text;
}
