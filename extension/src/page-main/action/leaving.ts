import { attempt, bare, native, tell } from '../natives.ts';
import type { Patches } from '../patches.ts';
import { OPEN_EVENT } from './channel.ts';

/** The page's beforeunload handlers still run, but none of their three ways to object has an effect. */
export function muteBeforeUnload(patches: Patches): void {
  attempt(() => {
    const { prototype } = BeforeUnloadEvent;
    patches.wrap(
      () => native.prototypeOf(prototype) as Event,
      'preventDefault',
      (proceed, _args, event) => (native.typeOf(event) === 'beforeunload' ? undefined : proceed()),
    );
    const returnValue = native.describeProperty(prototype, 'returnValue');
    if (!returnValue) return;
    native.defineProperty(prototype, 'returnValue', bare({ ...returnValue, set: () => {} }));
    patches.onRestore(() => native.defineProperty(prototype, 'returnValue', bare(returnValue)));
  });
  patches.wrap(
    () => window,
    'onbeforeunload',
    (proceed) => void proceed(),
  );
}

/** The isolated world decides whether a new window is opened for the page, as a background tab. */
export function hookPopups(patches: Patches): void {
  patches.wrap(
    () => window,
    'open',
    (proceed, args) => (tell(OPEN_EVENT, { url: `${args[0] || ''}`, target: `${args[1] ?? ''}` }) ? null : proceed()),
  );
}
