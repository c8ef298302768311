import { tell } from '../natives.ts';
import type { Patches } from '../patches.ts';
import { CAPTURE_EVENT } from './channel.ts';

/** Chrome grants no capture to a pointer whose real button is up, so a synthetic drag is told who asked for it. */
export function hookPointerCapture(patches: Patches): void {
  const elements = (): Element => Element.prototype;
  let captor: Element | undefined;
  patches.wrap(elements, 'setPointerCapture', (proceed, _args, element) => {
    proceed();
    captor = element;
    tell(CAPTURE_EVENT, undefined, element);
  });
  patches.wrap(elements, 'hasPointerCapture', (proceed, _args, element) => captor === element || proceed());
  patches.listen('pointerup', () => {
    captor = undefined;
  });
}
