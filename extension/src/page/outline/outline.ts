import { attribute, countElements, fromDocument, isElement } from '../dom/native.ts';
import { shadowRootsMet } from '../dom/shadow.ts';
import { type PageStatus, pageStatus } from '../dom/status.ts';
import { flatten } from '../dom/text.ts';
import { containsDeep } from '../dom/tree.ts';
import { elementOf, refOf } from '../refs.ts';
import { type BuildOptions, type Built, buildItems } from './build.ts';
import { findOverlays, type Overlays } from './modal.ts';
import { type Line, marked, render } from './render.ts';
import { outside } from './view.ts';

/** The last items of a walk that stopped early may be unfinished, so it goes this much further than is shown. */
const SLACK = 1000;

/** A place in a text where the worker puts what a frame holds. */
export interface FrameSlot {
  ref: string;
  offset: number;
  depth: number;
  /** Only to be shown once the frame is known to be readable. */
  title: string;
}

export interface Passage {
  text: string;
  slots: FrameSlot[];
  /** False when `text` is only the beginning. */
  whole: boolean;
}

export interface OutlineRequest {
  ref?: string;
  interactive: boolean;
  maxChars: number;
  /** Only the open dialogs and what is in the viewport. */
  inView?: boolean;
}

export interface Outline extends Passage {
  status: PageStatus;
  modal: boolean;
  elements: number;
}

export function slotFor(element: Element, offset: number, depth: number): FrameSlot {
  const title = attribute(element, 'aria-label') ?? attribute(element, 'title') ?? '';
  return { ref: refOf(element), offset, depth, title: flatten(title.slice(0, 200)) };
}

/** A document that is still being parsed may have no root yet. */
export function documentItems(options: BuildOptions): Built {
  const root: Element | null = fromDocument('documentElement');
  return root ? buildItems(root, options) : { items: [], whole: true, elements: 0 };
}

/** Finds the overlays again if the walk met shadow roots for the first time, since a dialog may be in one. */
export function withOverlays<T>(read: (overlays: Overlays) => T): [T, Overlays] {
  const known = shadowRootsMet();
  const overlays = findOverlays();
  const result = read(overlays);
  const after = shadowRootsMet() === known ? overlays : findOverlays();
  return [after.modal === overlays.modal ? result : read(after), after];
}

function passageOf(lines: Line[], whole: boolean): Passage {
  const slots: FrameSlot[] = [];
  let text = '';
  for (const line of lines) {
    const { kind, node, role } = line.item;
    const own = ' '.repeat(line.depth) + marked(line);
    if (kind === 'frame' && isElement(node)) {
      slots.push(slotFor(node, text.length + own.indexOf(role) + role.length, line.depth + 1));
    }
    text += `${own}\n`;
  }
  return { text, slots, whole };
}

function viewItems({ dialogs }: Overlays, options: BuildOptions): Built {
  const outermost = dialogs.filter(
    (dialog) => !dialogs.some((other) => other !== dialog && containsDeep(other, dialog)),
  );
  const isOutside = outside([{ top: 0, bottom: innerHeight }], []);
  const page = documentItems({ ...options, skip: (element) => outermost.includes(element) || isOutside(element) });
  return { ...page, items: [...outermost.flatMap((dialog) => buildItems(dialog, options).items), ...page.items] };
}

export function outline({ ref, interactive, maxChars, inView }: OutlineRequest): Outline {
  const [built, { modal }] = withOverlays((overlays) => {
    const options = { maxChars: maxChars + SLACK, interactive, modal: overlays.modal };
    if (ref) return buildItems(elementOf(ref), { ...options, scoped: true });
    return inView ? viewItems(overlays, options) : documentItems(options);
  });
  const passage = passageOf(render(built.items, interactive), built.whole);
  return { ...passage, status: pageStatus(), modal: modal !== undefined, elements: countElements() };
}
