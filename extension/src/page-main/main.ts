// The one script in the page's own world. It may be injected many times, and the first copy does the work.

import { obeyCommands } from './action/hook.ts';
import { LEAVE, LISTEN } from './console/events.ts';
import { hookConsole } from './console/hook.ts';
import { hookDialogs } from './dialogs.ts';
import { hookListeners } from './listeners/hook.ts';
import { attempt, bare, native, takeNatives } from './natives.ts';
import { Patches } from './patches.ts';
import { borrowRealm } from './realm.ts';

/** Chrome can start a script before the page's own only by site, so this also runs in tabs that are not shared. */
const UNCLAIMED_MS = 3000;
const FIRST_COPY = 'tabduct-hooks';

let shared: Patches | undefined;

/** These hooks stay until the relay leaves, or has failed to come. */
function hookWhileShared(): void {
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
  hookListeners(patches);
}

function firstCopy(): (() => void) | undefined {
  const found = (window as { [FIRST_COPY]?: () => void })[FIRST_COPY];
  return typeof found === 'function' ? found : undefined;
}

function start(): void {
  if (firstCopy()) return;
  native.defineProperty(window, FIRST_COPY, bare({ value: hookWhileShared }));
  hookWhileShared();
  obeyCommands(() => shared?.active === true);
}

const isBeforeScripts = (): boolean => document.readyState === 'loading' && document.head === null;

if (firstCopy()) firstCopy()?.();
else if (takeNatives(window, !attempt(isBeforeScripts))) start();
// A sandboxed page's blank frame is of another origin, so there the page's own functions must do.
else borrowRealm((realm) => (takeNatives(realm, false) || takeNatives(window, false)) && start());
