import { isElement, matches } from '../dom/native.ts';
import { parentOf } from '../dom/tree.ts';
import { HAS_HANDLER } from './classify.ts';
import { isIconInRow } from './graphics.ts';
import { hoverPointerSelector } from './hover-rules.ts';
import type { Item } from './item.ts';
import type { Level } from './level.ts';
import { isOneTarget, type Listeners, listenersUnder } from './listeners.ts';
import { isInviting, isOwnTarget } from './pointer.ts';

/** A control with a role, whose parts are not targets of their own. */
const isWidget = ({ kind, role }: Item): boolean => kind === 'control' && role !== 'clickable';

/** Tells, during one walk, which elements with no control's role take clicks all the same. */
export class ClickSigns {
  private readonly hoverPointer = hoverPointerSelector();
  private readonly listeners: Listeners;

  constructor(root: Element) {
    this.listeners = listenersUnder(root);
  }

  hasPointer(level: Level): boolean {
    const { element, style } = level;
    level.pointer ??= isInviting(style.cursor) || (this.hoverPointer !== '' && matches(element, this.hoverPointer));
    return level.pointer;
  }

  /** By its cursor, or by its place in something clickable. */
  invitesClicks(level: Level): boolean {
    const { element, tag, style, target } = level;
    const pointer = this.hasPointer(level);
    if (pointer && !this.inheritsPointer(level)) return true;
    if (!target || isWidget(target) || !isElement(target.node)) return false;
    return (pointer && isOwnTarget(element, tag, style)) || isIconInRow(element, tag, style, target.node);
  }

  /** `special` is false if the markup is known to name no handler. */
  hasHandler({ element, target }: Level, special: boolean): boolean {
    if (special && matches(element, HAS_HANDLER)) return true;
    return this.listeners.has(element) && !(target && isWidget(target)) && isOneTarget(element);
  }

  private inheritsPointer({ element, outer }: Level): boolean {
    if (outer) return this.hasPointer(outer);
    const parent = parentOf(element);
    return parent !== null && isInviting(getComputedStyle(parent).cursor);
  }
}
