import { isConnected } from '../dom/native.ts';
import type { PageCall } from '../messages.ts';
import { boxOf } from '../observe/boxes.ts';
import { kit } from './borrowed.ts';
import { cover, draw, element, putInView, standing } from './layer.ts';
import { agentName, quotation, t } from './words.ts';

const FLASH_MS = 2000;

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

function drawMark(wanted: Mark, until: AbortSignal, onGone?: () => void): void {
  const target = kit.elementOf(wanted.ref);
  const [outline, tag] = [element('div', `mark${wanted.faint ? ' faint' : ''}`), tagOf(wanted)];
  const nodes = tag ? [outline, tag] : [outline];
  // An element that is scrolled out of its list still has a box.
  const sight = new IntersectionObserver((entries) => {
    for (const node of nodes) node.hidden = !entries.at(-1)?.isIntersecting;
  });
  sight.observe(target);
  until.addEventListener('abort', () => sight.disconnect());
  const place = (): void => {
    const box = boxOf(target);
    if (!isConnected(target) || !kit.isShown(target)) onGone?.();
    cover(outline, box);
    if (!tag) return;
    const above = box.y - tag.offsetHeight - 8;
    if (wanted.caption) putInView(tag, box.x - 5, above > 0 ? above : box.y + box.height + 8);
    else putInView(tag, box.x - 18, box.y - 18);
  };
  draw(nodes, place, until);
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
