import type { FieldFacts } from '../../consent/step.ts';
import { nameOf } from '../dom/name.ts';
import { isSecretField } from '../dom/secrets.ts';
import { containsDeep, parentOf, queryAllDeep } from '../dom/tree.ts';
import { elementOf, refOf } from '../refs.ts';
import { isShown } from './aim.ts';
import { closest, drawnEditorOf, fieldOf, isEditable, isTerminal, lineage } from './controls.ts';
import { cut } from './facts.ts';
import { shownText } from './read-back.ts';

interface Editor {
  /** The field itself, or the frame that is one. */
  element: Element;
  field: HTMLElement;
}

/**
 * The text that a control may send by script: what the fields hold in the smallest part of the page that has both the
 * control and an editor of several lines, or else any field. A dialog's control sends only what is in that dialog.
 */
export function draftsNear({ ref }: { ref: string }): FieldFacts[] {
  const control = elementOf(ref);
  const dialog = closest(control, 'dialog, [role=dialog], [role=alertdialog]');
  const editors = queryAllDeep('input, textarea, [contenteditable], [role=textbox], iframe', dialog).flatMap(editorAt);
  const multiline = editors.filter(({ field }) => !(field instanceof HTMLInputElement));
  const holders = new Set((multiline.length > 0 ? multiline : editors).flatMap(({ element }) => [...lineage(element)]));
  const scope = lineage(control).find((ancestor) => holders.has(ancestor));
  // A control's own text is among its facts, but for that of an editor which draws it.
  const others = editors.filter(({ element }) => element !== control || drawnEditorOf(element));
  return others.flatMap((editor) => (scope && containsDeep(scope, editor.element) ? draftOf(editor) : []));
}

function editorAt(element: Element): Editor[] {
  if (element instanceof HTMLIFrameElement) {
    const body = element.contentDocument?.body;
    return body?.isContentEditable && isShown(element) ? [{ element, field: body }] : [];
  }
  const parent = parentOf(element);
  const isOutermost = isEditable(element) && !(parent && isEditable(parent));
  const drawn = drawnEditorOf(element);
  if (drawn && fieldOf(drawn) !== element) return [];
  return isOutermost && isShown(drawn ?? element) && !isTerminal(element) ? [{ element, field: element }] : [];
}

function draftOf({ element, field }: Editor): FieldFacts[] {
  const text = shownText(field);
  if (text.trim() === '') return [];
  const secret = isSecretField(element);
  const label = nameOf(element) || element.ariaLabel || element.getAttribute('title') || '';
  return [{ ref: refOf(element), label, value: secret ? '(filled)' : cut(text), secret }];
}
