import { countElements, fromDocument, isElement } from '../dom/native.ts';
import { shadowRootsMet } from '../dom/shadow.ts';
import { type PageStatus, pageStatus } from '../dom/status.ts';
import { containsDeep } from '../dom/tree.ts';
import { type FrameSlot, type Passage, SLACK, slotFor } from '../passage.ts';
import { elementOf } from '../refs.ts';
import { type BuildOptions, type Built, buildItems } from './build.ts';
import { findOverlays, type Overlays } from './modal.ts';
import { type Line, marked, render } from './render.ts';
import { renderControls } from './render-controls.ts';
import { outside } from './view.ts';

export interface OutlineRequest {
  ref?: string;
  interactive: boolean;
  maxChars: number;
  /** Only the open dialogs and what is in the viewport. */
  inView?: boolean;
  /** Adds `view` to an outline that is longer than this. */
  viewBeyond?: number;
}

export interface Outline extends Passage {
  status: PageStatus;
  modal: boolean;
  elements: number;
  /** What `inView` would give. */
  view?: Passage;
}

/** A document that is still being parsed may have no root yet. */
export function documentItems(options: BuildOptions): Built {
  const root: Element | null = fromDocument('documentElement');
  return root ? buildItems(root, options) : { items: [], whole: true };
}

/** Finds the overlays again if the walk met shadow roots for the first time, since a dialog may be in one. */
export function withOverlays<T>(read: (overlays: Overlays) => T, overlays: Overlays = findOverlays()): [T, Overlays] {
  const known = shadowRootsMet();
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

export function outline({ ref, interactive, maxChars, inView, viewBeyond }: OutlineRequest): Outline {
  const status = pageStatus();
  if (status.pdf) return { text: 'document type=pdf\n', slots: [], whole: true, status, modal: false, elements: 0 };
  const optionsFor = ({ modal }: Overlays): BuildOptions => ({ maxChars: maxChars + SLACK, interactive, modal });
  const told = ({ items, whole }: Built): Passage => passageOf((interactive ? renderControls : render)(items), whole);
  const [built, overlays] = withOverlays((found) => {
    if (ref) return buildItems(elementOf(ref), { ...optionsFor(found), scoped: true });
    return inView ? viewItems(found, optionsFor(found)) : documentItems(optionsFor(found));
  });
  const passage = told(built);
  const needsView = viewBeyond !== undefined && (!passage.whole || passage.text.length > viewBeyond);
  const view = needsView ? told(withOverlays((found) => viewItems(found, optionsFor(found)), overlays)[0]) : undefined;
  return { ...passage, view, status, modal: overlays.modal !== undefined, elements: countElements() };
}
