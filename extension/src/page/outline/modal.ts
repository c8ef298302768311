import { attribute, matches, queryAll, rectOf } from '../dom/native.ts';
import { knownShadowRoots } from '../dom/shadow.ts';
import { isPerceivable } from '../dom/sight.ts';
import { closestDeep, containsDeep, elementAt } from '../dom/tree.ts';

const DIALOGS = 'dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true]';
const MAX_DIALOGS = 20;

export interface Overlays {
  /** The open dialogs, with the modal one first. */
  dialogs: Element[];
  /** What keeps the rest of the page from being used. */
  modal?: Element;
}

function fillsViewport(element: Element): boolean {
  const { width, height } = rectOf(element);
  return width >= innerWidth * 0.95 && height >= innerHeight * 0.95;
}

const isFixed = (element: Element): boolean => getComputedStyle(element).position === 'fixed';

/** A layer over the whole viewport through which the page shows, as opposed to an application's own shell. */
function isBackdrop(element: Element): boolean {
  const { position, backgroundColor, opacity, backdropFilter } = getComputedStyle(element);
  if (position !== 'fixed' || !fillsViewport(element)) return false;
  return /[,/] 0\.\d+\)$/.test(backgroundColor) || Number(opacity) < 1 || backdropFilter !== 'none';
}

function modalAmong(dialogs: Element[]): Element | undefined {
  const declared = dialogs.filter((dialog) => matches(dialog, ':modal') || attribute(dialog, 'aria-modal') === 'true');
  if (declared.length === 1) return declared[0];
  const corner = elementAt(2, innerHeight - 20);
  const layer = corner && closestDeep(corner, isFixed);
  const dimmed = corner && closestDeep(corner, isBackdrop);
  if (declared.length === 0 && !dimmed && !(layer && dialogs.length > 0 && fillsViewport(layer))) return undefined;
  const candidates = declared.length > 0 ? declared : dialogs;
  const onTop = candidates.findLast(isInFront) ?? declared.at(-1);
  if (onTop || !dimmed) return onTop;
  const middle = elementAt(innerWidth / 2, innerHeight / 2);
  if (!middle || containsDeep(dimmed, middle)) return dimmed;
  return closestDeep(middle, (element) => /fixed|absolute/.test(getComputedStyle(element).position)) ?? dimmed;
}

/** Whether the element is what a click on its middle would hit. */
export function isInFront(element: Element): boolean {
  const { left, right, top, bottom } = rectOf(element);
  const hit = elementAt((left + right) / 2, (Math.max(top, 0) + Math.min(bottom, innerHeight)) / 2);
  return hit !== null && containsDeep(element, hit);
}

export function findOverlays(): Overlays {
  const dialogs = [document, ...knownShadowRoots()]
    .flatMap((root) => [...queryAll(root, DIALOGS)])
    .filter(isPerceivable)
    .slice(-MAX_DIALOGS);
  const modal = modalAmong(dialogs);
  return { modal, dialogs: modal ? [modal, ...dialogs.filter((dialog) => dialog !== modal)] : dialogs };
}
