// A hidden tab draws no frames, so its intersection observers never fire, and a list never loads its next rows.

import { attempt, native, newTable, tell } from '../natives.ts';
import type { Patches } from '../patches.ts';
import { IN_VIEW_QUESTION, REVEAL_EVENT } from './channel.ts';

/** Only the newest are kept, since keeping one keeps its element alive. */
const MAX_WATCHED = 1000;

interface Observer {
  callback: () => void;
  /** The slot of each of its targets. */
  slots: WeakMap<object, number>;
}

/** After a scroll there, tells the page's observers of their targets that are in view. */
export function hookIntersections(patches: Patches): void {
  const observers = new native.WeakMap<object, Observer>();
  const watched = newTable<{ observer: IntersectionObserver; target: Element }>();
  let count = 0;
  const prototype = attempt(() => IntersectionObserver.prototype);
  if (!prototype) return;
  const owner = (): IntersectionObserver => prototype;
  patches.watchNew(
    () => window,
    'IntersectionObserver',
    (made, args) => native.store(observers, made, { callback: args[0] as () => void, slots: new native.WeakMap() }),
  );
  patches.wrap(owner, 'observe', (proceed, args, observer) => {
    proceed();
    const { slots } = native.lookUp(observers, observer) ?? { slots: undefined };
    if (!slots) return;
    const slot = count++ % MAX_WATCHED;
    watched[slot] = { observer, target: args[0] as Element };
    native.store(slots, args[0] as Element, slot);
  });
  patches.wrap(owner, 'unobserve', (proceed, args, observer) => {
    proceed();
    const known = native.lookUp(observers, observer);
    if (known) native.store(known.slots, args[0] as Element, -1);
  });
  patches.wrap(owner, 'disconnect', (proceed, _args, observer) => {
    proceed();
    const known = native.lookUp(observers, observer);
    if (known) known.slots = new native.WeakMap();
  });
  patches.listen(REVEAL_EVENT, () => {
    for (const slot in watched) {
      const { observer, target } = watched[slot] as (typeof watched)[number];
      const known = native.lookUp(observers, observer);
      if (known && native.lookUp(known.slots, target) === +slot && tell(IN_VIEW_QUESTION, undefined, target)) {
        attempt(() => native.apply(known.callback, observer, [[entryFor(target)], observer]));
      }
    }
  });
}

function entryFor(target: Element): IntersectionObserverEntry {
  const rect = attempt(() => target.getBoundingClientRect()) as DOMRect;
  const time = attempt(() => performance.now()) ?? 0;
  const seen = { isIntersecting: true, intersectionRatio: 1, rootBounds: null };
  return { ...seen, target, time, boundingClientRect: rect, intersectionRect: rect };
}
