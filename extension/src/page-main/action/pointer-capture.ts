import { CAPTURE_EVENT } from './channel.ts';
import { onRestore, patch } from './patches.ts';

/** Chrome grants no capture to a pointer whose real button is up, so a synthetic drag is told who asked for it. */
export function hookPointerCapture(): void {
  let captor: Element | undefined;
  const end = (): void => {
    captor = undefined;
  };
  patch(Element.prototype, 'setPointerCapture', (original) => {
    return function (this: Element, pointerId: number): void {
      original.call(this, pointerId);
      captor = this;
      this.dispatchEvent(new Event(CAPTURE_EVENT, { composed: true }));
    };
  });
  patch(Element.prototype, 'hasPointerCapture', (original) => {
    return function (this: Element, pointerId: number): boolean {
      return captor === this || original.call(this, pointerId);
    };
  });
  addEventListener('pointerup', end);
  onRestore(() => removeEventListener('pointerup', end));
}
