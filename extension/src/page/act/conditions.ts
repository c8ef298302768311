import { ToolError } from '../../../../protocol/errors.ts';
import { isSecretField } from '../dom/secrets.ts';
import { type Sight, sightAt, sightOf } from '../dom/sight.ts';
import { flatten } from '../dom/text.ts';
import { parentOf, walk } from '../dom/tree.ts';
import { elementOf } from '../refs.ts';
import { isShown } from './aim.ts';
import { isTextControl } from './controls.ts';
import { label } from './errors.ts';
import { byRoleAndName, bySelector } from './targets.ts';
import type { Target } from './types.ts';

export interface Sought extends Target {
  text?: string;
}

/** What matches and can be seen now: a label for an element, an empty one for text, or undefined. */
export function sight({ text, ...target }: Sought): string | undefined {
  const elements = elementsOf(target);
  if (!elements) return hasText(text ?? '') ? '' : undefined;
  const holdsText = (element: Element): boolean => text === undefined || hasText(text, element);
  const found = elements.find((element) => isShown(element) && holdsText(element));
  return found && label(found);
}

function elementsOf({ ref, selector, role, name }: Target): Element[] | undefined {
  if (selector !== undefined) return bySelector(selector);
  if (role !== undefined || name !== undefined) return byRoleAndName(role, name);
  if (ref === undefined) return undefined;
  try {
    return [elementOf(ref)];
  } catch (error) {
    if (error instanceof ToolError) return [];
    throw error;
  }
}

/** In any case and spacing, and across inline elements. */
function hasText(text: string, root: Element = document.documentElement): boolean {
  const parts: string[] = [];
  const open: { sight: Sight; gap: string }[] = [{ sight: sightAt(parentOf(root)), gap: '' }];
  walk(root, {
    enter(element, tag): boolean {
      const style = getComputedStyle(element);
      const { display } = style;
      const sight = sightOf(element, tag, style, display, open.at(-1)?.sight ?? 'gone');
      if (sight === 'gone' || isSecretField(element)) return false;
      const gap = display === 'inline' && tag !== 'br' ? '' : ' ';
      const field =
        isTextControl(element) || (element instanceof HTMLInputElement && /button|submit/.test(element.type));
      parts.push(gap, field && sight === 'shown' ? `${Reflect.get(element, 'value')} ` : '');
      return !field && open.push({ sight, gap }) > 0;
    },
    leave: () => void parts.push(open.pop()?.gap ?? ''),
    text: (node) => void (open.at(-1)?.sight === 'shown' && parts.push(node.data)),
  });
  return flatten(parts.join('')).toLowerCase().includes(flatten(text).toLowerCase());
}
