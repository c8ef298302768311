import { isElement } from '../dom/native.ts';
import { shortened } from '../dom/text.ts';
import { refOf } from '../refs.ts';
import { withLines } from './classify.ts';
import { type Item, quoted } from './item.ts';

const MAX_NEAR = 60;

export interface Line {
  item: Item;
  depth: number;
  /** Without its indentation, and without `covered`, which a dialog would otherwise change on every line. */
  text: string;
}

/** Containers that are worth a ref: to scope an outline, or to scroll. */
const SCOPES = /^(alertdialog|article|dialog|feed|form|grid|log|main|navigation|region|table|tabpanel|tree|treegrid)$/;

const isOperable = (item: Item): boolean => / (clickable|scroll-[xy]=\S+)$/.test(item.detail);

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

/** The cell's text, if that is all it holds. */
export function plainCell(cell: Item): string | undefined {
  const inside = withLines(cell.children);
  if (cell.kind !== 'cell' || cell.detail || !inside.every((item) => item.kind === 'text')) return undefined;
  const text = inside.map((item) => item.name).join(' ');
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

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const ADDS_LITTLE = new RegExp(String.raw`^ (#(?![/!])\S+|placeholder=${QUOTED}|h\d(?= |$))`);
const OPTIONS = new RegExp(
  `^((?: multiple)?(?: value=(?:${QUOTED},?)+)?) options=((?:${QUOTED},?)+)( \\+\\d+ options)?`,
);

interface Listing {
  lines: Line[];
  /** For each list of options, the first control that has it. */
  offered: Map<string, Element>;
}

/** Options are left out while they cannot be chosen, and a list that was given already is named by its control. */
function withFewerOptions({ detail, node }: Item, { offered }: Listing): string {
  return detail.replace(OPTIONS, (all, before: string, options: string, more?: string) => {
    if (/ disabled[ a-z]*$/.test(detail)) return before;
    if (more || !isElement(node)) return all;
    const first = offered.get(options);
    if (!first) offered.set(options, node);
    return first ? `${before} options=same-as-${refOf(first)}` : all;
  });
}

/** Beside a name, a placeholder, a heading's level and a target within the page add little. */
function brief(item: Item, listing: Listing): Item {
  const detail = withFewerOptions(item, listing);
  return { ...item, detail: item.name ? detail.replace(ADDS_LITTLE, '') : detail };
}

function renderInteractive(items: Item[], depth: number, listing: Listing, context: Item | undefined): void {
  for (const item of items) {
    const { kind, role, name, children } = item;
    const isKept =
      kind === 'control' || kind === 'heading' || kind === 'frame' || role.endsWith('dialog') || isOperable(item);
    if (isKept) {
      const near = name || kind === 'frame' ? '' : firstText(children.length > 0 ? item : context);
      listing.lines.push({
        item,
        depth,
        text: describe(brief(item, listing)) + (near && ` near=${quoted(shortened(near, MAX_NEAR))}`),
      });
    }
    renderInteractive(
      children,
      isKept ? depth + 1 : depth,
      listing,
      kind === 'group' || kind === 'row' ? item : context,
    );
  }
}

/** What tells one nameless control from the next, once the text round them is left out. */
function firstText(item: Item | undefined): string {
  if (!item || item.kind === 'text') return item?.name ?? '';
  for (const child of item.children.slice(0, 10)) {
    const text = firstText(child);
    if (text) return text;
  }
  return '';
}

export function render(items: Item[], interactive = false): Line[] {
  const renderer = new Renderer();
  if (interactive) renderInteractive(items, 0, { lines: renderer.lines, offered: new Map() }, undefined);
  else renderer.all(items, 0);
  return renderer.lines;
}

export function marked({ item, text }: Line): string {
  return item.covered && item.kind === 'control' ? text.replace(/( \|)?$/, ' covered$1') : text;
}
