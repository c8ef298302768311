import type { Point } from '../act/types.ts';
import type { Box } from '../dom/frames.ts';
import { fromDocument, matches, queryAll } from '../dom/native.ts';
import type { PageCall } from '../messages.ts';
import { boxOf } from '../observe/boxes.ts';
import { kit } from './borrowed.ts';
import { cover, draw, element, lingerAfter, putInView, standing } from './layer.ts';
import { agentName, button, panel, quotation, t } from './words.ts';

/** A press that moves further than this is a drag. */
const DRAG_PX = 6;
const CONTROLS = 'a[href], button, summary, select, svg, [role=button], [role=link]';

export interface PickOrder {
  /** For the top document. `asker` is left out when the user began the pick, in the chat. */
  banner?: { asker?: { agent: string; reason: string } };
  /** The frame elements whose documents pick too. */
  frames: string[];
}

export type Picked = { ref: string } | { area: Box } | 'cancelled';

function between(a: Point, b: Point): Box {
  return { x: Math.min(a.x, b.x), y: Math.min(a.y, b.y), width: Math.abs(a.x - b.x), height: Math.abs(a.y - b.y) };
}

function neighbour(current: Element, key: string): Element | null | undefined {
  const shownIn = (parent: Element | null): Element[] =>
    parent ? [...queryAll(parent, ':scope > *')].filter((each) => each !== kit.own.host && kit.isShown(each)) : [];
  if (key === 'ArrowUp') return kit.parentOf(current);
  if (key === 'ArrowDown') return shownIn(current)[0];
  const siblings = shownIn(kit.parentOf(current));
  return siblings[siblings.indexOf(current) + (key === 'ArrowLeft' ? -1 : 1)];
}

/** A clear sheet over the page takes the pointer, so that picking a button does not press it. */
class Picker {
  private readonly shield = element('div', 'shield');
  private readonly outline = element('div', 'mark filled');
  private current?: Element;
  private pressedAt?: Point;
  private area?: Box;

  constructor(
    private readonly frames: string[],
    private readonly answer: (picked: Picked) => void,
    signal: AbortSignal,
  ) {
    const listen = <Type extends keyof WindowEventMap>(
      source: EventTarget,
      type: Type,
      listener: (event: WindowEventMap[Type]) => void,
    ): void => {
      const onEvent = (event: Event): unknown => event.isTrusted && listener(event as WindowEventMap[Type]);
      source.addEventListener(type, onEvent, { capture: true, passive: false, signal });
    };
    listen(window, 'pointermove', (event) => this.move(event));
    listen(window, 'keydown', (event) => this.key(event));
    listen(this.shield, 'pointerdown', (event) => this.press(event));
    // Answered at the click, and not the release: without the sheet, the page would get what is left of the gesture.
    listen(this.shield, 'click', () => this.choose());
    listen(this.shield, 'pointerup', ({ pointerType }) => pointerType === 'touch' && this.area && this.choose());
    listen(this.shield, 'pointerleave', ({ pointerType }) => {
      if (pointerType !== 'touch') this.current = undefined;
    });
    listen(this.shield, 'wheel', (event) => this.scroll(event));
    lingerAfter(this.shield, signal);
    draw([this.shield, this.outline], () => this.place(), signal);
  }

  private under({ x, y }: Point): Element | undefined {
    const hit = kit.elementAt(x, y);
    if (!hit) return undefined;
    const control = kit.closestDeep(hit, (each) => matches(each, CONTROLS));
    const parent = control && kit.parentOf(control);
    // An icon stands for the button that it is in.
    return (parent && kit.closestDeep(parent, (each) => matches(each, CONTROLS))) ?? control ?? hit;
  }

  private move({ x, y }: PointerEvent): void {
    if (this.pressedAt) {
      const area = between(this.pressedAt, { x, y });
      if (this.area || Math.max(area.width, area.height) > DRAG_PX) this.area = area;
      return;
    }
    this.shield.style.pointerEvents = '';
    this.current = this.under({ x, y });
    if (!this.current || this.frames.length === 0 || !this.frames.includes(kit.refOf(this.current))) return;
    // The frame's own sheet takes over, until the pointer is back in this document.
    this.shield.style.pointerEvents = 'none';
    this.current = undefined;
  }

  private press({ button, pointerId, pointerType, x, y }: PointerEvent): void {
    if (button !== 0) return;
    this.shield.setPointerCapture(pointerId);
    this.pressedAt = { x, y };
    if (!this.current || pointerType === 'touch') this.current = this.under({ x, y });
  }

  /** The wheel would reach only the document's own scroll bar through the sheet. */
  private scroll(event: WheelEvent): void {
    const scrolls = (each: Element): boolean =>
      /auto|scroll/.test(getComputedStyle(each).overflowY) &&
      each.scrollHeight > each.clientHeight &&
      !matches(each, 'html, body');
    const hit = this.under(event);
    const scroller = hit && kit.closestDeep(hit, scrolls);
    if (!scroller) return;
    event.preventDefault();
    scroller.scrollBy({ left: event.deltaX, top: event.deltaY, behavior: 'instant' });
  }

  private key(event: KeyboardEvent): void {
    const { key } = event;
    const isOnButton = key === 'Enter' && event.target === kit.own.host;
    if (!/^(Escape|Enter|Arrow\w+)$/.test(key) || isOnButton) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    const focused = kit.focusedElement();
    const start = (focused === kit.own.host ? null : focused) ?? fromDocument('documentElement');
    this.current ??= start;
    if (key === 'Escape') this.answer('cancelled');
    else if (key === 'Enter') this.choose();
    else {
      this.current = neighbour(this.current, key) ?? this.current;
      kit.reveal({ ref: kit.refOf(this.current) });
    }
  }

  private choose(): void {
    if (this.area) this.answer({ area: this.area });
    else if (this.current) this.answer({ ref: kit.refOf(this.current) });
    this.pressedAt = undefined;
  }

  private place(): void {
    const box = this.area ?? (this.current && boxOf(this.current));
    this.outline.hidden = !box;
    if (box) cover(this.outline, box);
  }
}

function drawBanner({ asker }: NonNullable<PickOrder['banner']>, cancel: () => void, until: AbortSignal): void {
  const from = asker ? t('showPickFor', agentName(asker.agent)) : t('showPickForChat');
  const asked = asker ? [element('p', '', quotation(asker.reason))] : [];
  const notes = [t('showPickHow'), ...(asker ? [t('showAgentWords')] : [])];
  let isLow = false;
  const move = button(t('showMove'), () => (isLow = !isLow));
  const buttons = element('div', 'buttons', move, button(t('showCancel'), cancel));
  const node = panel(from, element('div', 'from', from), ...asked, element('p', 'note', notes.join(' ')), buttons);
  lingerAfter(node, until);
  draw([node], () => putInView(node, innerWidth, isLow ? innerHeight : 0, 8), until);
}

/** Answers with what the user clicked, or the area that they dragged over. */
export function pick({ banner, frames }: PickOrder, call: PageCall): Promise<Picked> {
  return standing(call.signal, (answer, until) => {
    new Picker(frames, answer, until);
    if (banner) drawBanner(banner, () => answer('cancelled'), until);
  });
}
