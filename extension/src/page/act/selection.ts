import { isSecretField } from '../dom/secrets.ts';
import { isTextControl } from './controls.ts';
import { focusedElement } from './focus.ts';

const MAX_SELECTED = 200;

/** Where the caret or the selection is, for `isSamePlace`. */
export function selectionPlace(): unknown[] {
  const field = focusedElement();
  if (field && isTextControl(field)) return [field, field.selectionStart, field.selectionEnd];
  const { anchorNode, anchorOffset, focusNode, focusOffset } = getSelection() ?? {};
  return [anchorNode, anchorOffset, focusNode, focusOffset];
}

export function isSamePlace(before: unknown[]): boolean {
  return selectionPlace().every((part, index) => part === before[index]);
}

/** The start of the selected text, which no outline shows. */
export function selectedText(): string {
  const field = focusedElement();
  // A field that has lost the focus keeps its selection, unseen.
  if (getSelection()?.isCollapsed && !(field && isTextControl(field))) return '';
  return field && isSecretField(field) ? '' : (getSelection()?.toString().slice(0, MAX_SELECTED) ?? '');
}
