// The one script in the page's own world. It may be injected many times, and the first copy does the work.

import { obeyCommands } from './action/hook.ts';
import { hookIntersections } from './action/intersections.ts';
import { LEAVE, LISTEN } from './console/events.ts';
import { hookConsole } from './console/hook.ts';
import { hookDialogs } from './dialogs.ts';
import { HOOKS } from './listeners/events.ts';
import { type Adopt, hookListeners } from './listeners/hook.ts';
import { attempt, bare, native, takeNatives } from './natives.ts';
import { Patches } from './patches.ts';
import { borrowRealm } from './realm.ts';

/** Chrome can start a script before the page's own only by site, so this also runs in tabs that are not shared. */
const UNCLAIMED_MS = 3000;

interface Hooks {
  install(isLate: boolean): void;
  adopt: Adopt;
}

let shared: Patches | undefined;
let adopt: Adopt | undefined;

/** These hooks stay until the relay leaves, or has failed to come. */
function install(isLate: boolean): void {
  if (shared?.active) return;
  const patches = new Patches();
  shared = patches;
  let isClaimed = false;
  patches.listen(LEAVE, () => patches.restore());
  patches.listen(LISTEN, () => {
    isClaimed = true;
  });
  // Counted from the load event, since a busy page delays the relay too.
  const leaveIfUnclaimed = (): number => native.setTimeout(window, () => isClaimed || patches.restore(), UNCLAIMED_MS);
  if (native.readyState(document) === 'complete') leaveIfUnclaimed();
  else patches.listen('load', leaveIfUnclaimed);
  hookConsole(patches);
  hookDialogs(patches);
  hookIntersections(patches);
  adopt = hookListeners(patches, isLate);
}

function firstCopy(): Hooks | undefined {
  const found = (window as { [HOOKS]?: Hooks })[HOOKS];
  return attempt(() => typeof found?.install === 'function') ? found : undefined;
}

const isEarly = attempt(() => document.readyState === 'loading' && document.head === null) === true;

function start(): void {
  if (firstCopy()) return;
  const value: Hooks = { install, adopt: (target, type, listener) => adopt?.(target, type, listener) };
  native.defineProperty(window, HOOKS, bare({ value }));
  install(!isEarly);
  obeyCommands(() => shared?.active === true);
}

if (firstCopy()) firstCopy()?.install(true);
else if (takeNatives(window, !isEarly)) start();
// A sandboxed page's blank frame is of another origin, so there the page's own functions must do.
else borrowRealm((realm) => (takeNatives(realm, false) || takeNatives(window, false)) && start());
