// In a page that replaced built-ins before the hooks came, these take theirs from a blank frame that the isolated world
// lends for a moment. Asking for it needs only syntax: a handler property, and the frame's name on `window`.

import type { Realm } from './natives.ts';

const FRAME = 'tabduct-realm';

/** In the page's own world. The event is a canvas's, which no page expects at its window. */
export function borrowRealm(use: (realm: Realm | undefined) => void): void {
  const earlier = window.oncontextrestored;
  window.oncontextrestored = () => {
    window.oncontextrestored = () => {
      window.oncontextrestored = earlier;
      use((window as Realm & { [FRAME]?: Realm })[FRAME]);
    };
    return false;
  };
}

/** In the isolated world. Returns whether the hooks were waiting for it. */
export function lendRealm(): boolean {
  const isWanted = (): boolean => !dispatchEvent(new Event('contextrestored', { cancelable: true }));
  const root = document.documentElement;
  if (!root || !isWanted()) return false;
  const frame = Document.prototype.createElementNS.call(document, 'http://www.w3.org/1999/xhtml', 'iframe');
  frame.setAttribute('name', FRAME);
  frame.setAttribute('hidden', '');
  root.append(frame);
  isWanted();
  frame.remove();
  return true;
}
