import { isElement } from '../dom/native.ts';
import { shortened } from '../dom/text.ts';
import { refOf } from '../refs.ts';
import { type Item, quoted } from './item.ts';
import { describe, type Line } from './render.ts';

const MAX_NEAR = 60;
const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
/** A link's page and the place in it. A fragment that starts like a path is a route, and belongs to the page. */
const TARGET = /^ (?!\w+=")(?=\S*[./:?#])([^\s#]*(?:#[/!]\S*)?)\S*/;
const ADDS_LITTLE = new RegExp(String.raw`^ (placeholder=${QUOTED}|h\d(?= |$))`);
const OPTIONS = new RegExp(
  `^((?: multiple)?(?: value=(?:${QUOTED},?)+)?) options=((?:${QUOTED},?)+)( \\+\\d+ options)?`,
);

interface Listing {
  lines: Line[];
  /** For each list of options, the first control that has it. */
  offered: Map<string, Element>;
  /** For each name of a link, the target that was last told. */
  targets: Map<string, string>;
}

const isOperable = (item: Item): boolean => / (clickable|scroll-[xy]=\S+)$/.test(item.detail);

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

/** Leaves out the place within the linked page, and the page too if the last link of this name led there. */
function withShortTarget({ detail, name }: Item, { targets }: Listing): string {
  return detail.replace(TARGET, (_all, page: string) => {
    const isKnown = page === '' || targets.get(name) === page;
    if (page) targets.set(name, page);
    return isKnown ? '' : ` ${page}`;
  });
}

/** Beside a name, a placeholder and a heading's level add little. */
function brief(item: Item, listing: Listing): Item {
  if (item.role === 'link' && item.name) return { ...item, detail: withShortTarget(item, listing) };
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

/** The lines of `filter: "interactive"`. */
export function renderControls(items: Item[]): Line[] {
  const listing: Listing = { lines: [], offered: new Map(), targets: new Map() };
  renderInteractive(items, 0, listing, undefined);
  return listing.lines;
}
