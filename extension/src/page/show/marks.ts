import type { Target } from '../act/types.ts';
import type { PageCall } from '../messages.ts';
import { boxOf, overlaps } from '../observe/boxes.ts';
import { kit } from './borrowed.ts';
import { cover, draw, element, putInView, standing } from './layer.ts';
import { agentName, quotation, t } from './words.ts';

const FLASH_MS = 2000;
const BADGE_ROOM = 32;

export interface Mark {
  ref: string;
  /** A step's number. */
  badge?: number;
  caption?: { agent: string; text: string };
  faint?: boolean;
}

function tagOf({ badge, caption, faint }: Mark): HTMLElement | undefined {
  if (caption) return element('div', 'tag', t('showAgentSays', agentName(caption.agent)), ' ', quotation(caption.text));
  return badge === undefined ? undefined : element('div', `tag badge${faint ? ' faint' : ''}`, String(badge));
}

/** A caption lies over the page, and must not lend its words to a control below it. So it gives way to the pointer. */
function yieldToPointer(caption: HTMLElement, signal: AbortSignal): void {
  caption.style.pointerEvents = 'auto';
  const hide = (): string => (caption.style.visibility = 'hidden');
  // A finger has already pressed when it enters, so the caption takes that tap.
  caption.addEventListener('pointerenter', ({ pointerType }) => pointerType === 'mouse' && hide());
  caption.addEventListener('click', hide);
  const comeBack = ({ isTrusted, x, y }: PointerEvent): void => {
    if (isTrusted && !overlaps(boxOf(caption), { x, y, width: 1, height: 1 })) caption.style.visibility = '';
  };
  addEventListener('pointermove', comeBack, { capture: true, signal });
}

function drawMark(wanted: Mark, until: AbortSignal, onGone?: () => void): void {
  const target = kit.elementOf(wanted.ref);
  const [outline, tag] = [element('div', `mark${wanted.faint ? ' faint' : ''}`), tagOf(wanted)];
  const nodes = tag ? [outline, tag] : [outline];
  if (tag && wanted.caption) yieldToPointer(tag, until);
  // An element that is scrolled out of its list still has a box.
  const sight = new IntersectionObserver((entries) => {
    for (const node of nodes) node.hidden = !entries.at(-1)?.isIntersecting;
  });
  sight.observe(target);
  until.addEventListener('abort', () => sight.disconnect());
  const place = (): void => {
    const box = boxOf(target);
    // An open list may hide the rest of the page from readers, its own button included.
    if (box.width * box.height === 0 && !kit.isShown(target)) onGone?.();
    cover(outline, box);
    if (!tag) return;
    const above = box.y - tag.offsetHeight - 8;
    if (wanted.caption) putInView(tag, box.x - 5, above > 0 ? above : box.y + box.height + 8);
    else if (box.x > BADGE_ROOM)
      putInView(tag, box.x - BADGE_ROOM, box.y + (Math.min(box.height, 40) - tag.offsetHeight) / 2);
    else putInView(tag, box.x - 18, box.y - 18);
  };
  draw(nodes, place, until);
}

/** The ref of what a person sees of the target: a styled checkbox, say, shows only through its label. */
export function findSurface(target: Target): string {
  const element = kit.resolve(target);
  const seen = kit.surfacesOf(element).find((each) => kit.isShown(each) && boxOf(each).width > 1);
  return kit.findSubject({ ref: kit.refOf(seen ?? element) });
}

/** Outlines an element, and answers when it has gone. */
export function mark(wanted: Mark, call: PageCall): Promise<null> {
  return standing(call.signal, (answer, until) => drawMark(wanted, until, () => answer(null)));
}

/** Outlines elements for a moment, and answers at once. */
export function flash({ refs }: { refs: string[] }): void {
  const until = AbortSignal.timeout(FLASH_MS);
  for (const ref of refs) drawMark({ ref, faint: true }, until);
}
