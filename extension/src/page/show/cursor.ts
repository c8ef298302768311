import type { Point } from '../act/types.ts';
import { fromDocument } from '../dom/native.ts';
import { ARROW } from './arrow.ts';
import { draw, element } from './layer.ts';

const LINGER_MS = 2000;
/** As long as the style sheet's transition. */
const GLIDE_MS = 200;

let shown: { arrow: HTMLElement; remover: AbortController } | undefined;
let timer: number | undefined;

function drawArrow(): NonNullable<typeof shown> {
  const [arrow, remover] = [element('div', 'cursor', element('div', '')), new AbortController()];
  arrow.style.filter = `drop-shadow(0 0 1px ${ARROW.edge}) drop-shadow(0 0 1px ${ARROW.edge})`;
  const shape = `width: 16px; height: 23px; background: ${ARROW.fill}; clip-path: path("${ARROW.path}")`;
  if (arrow.firstChild instanceof HTMLElement) arrow.firstChild.style.cssText = shape;
  draw([arrow], () => {}, remover.signal);
  return { arrow, remover };
}

/** Answers when the cursor has arrived, or with false if nobody could see it. */
export async function moveCursor({ x, y }: Point): Promise<boolean> {
  if (fromDocument('hidden')) return false;
  shown ??= drawArrow();
  shown.arrow.style.translate = `${x}px ${y}px`;
  clearTimeout(timer);
  timer = setTimeout(() => {
    shown?.remover.abort();
    shown = undefined;
  }, LINGER_MS);
  await new Promise((resolve) => setTimeout(resolve, GLIDE_MS));
  return true;
}
