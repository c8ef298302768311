import { countElements, fromDocument, isElement } from '../dom/native.ts';
import { shadowRootsMet } from '../dom/shadow.ts';
import { type PageStatus, pageStatus } from '../dom/status.ts';
import { containsDeep } from '../dom/tree.ts';
import { type FrameSlot, type Passage, SLACK, slotFor } from '../passage.ts';
import { elementOf } from '../refs.ts';
import { type BuildOptions, type Built, buildItems } from './build.ts';
import { findOverlays, type Overlays } from './modal.ts';
import { type Line, marked, render } from './render.ts';
import { outside } from './view.ts';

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

/** A document that is still being parsed may have no root yet. */
export function documentItems(options: BuildOptions): Built {
  const root: Element | null = fromDocument('documentElement');
  return root ? buildItems(root, options) : { items: [], whole: true };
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
  const status = pageStatus();
  if (status.pdf) return { text: 'document type=pdf\n', slots: [], whole: true, status, modal: false, elements: 0 };
  const [built, { modal }] = withOverlays((overlays) => {
    const options = { maxChars: maxChars + SLACK, interactive, modal: overlays.modal };
    if (ref) return buildItems(elementOf(ref), { ...options, scoped: true });
    return inView ? viewItems(overlays, options) : documentItems(options);
  });
  const passage = passageOf(render(built.items, interactive), built.whole);
  return { ...passage, status, modal: modal !== undefined, elements: countElements() };
}
