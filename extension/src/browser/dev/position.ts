// Chrome gives a page an overridden position only if the site may know the real one. To grant that would give the real one
// to the site's other tabs. So the page's Geolocation methods are stood in for while a position is emulated.

import { onDebuggerDetach, onDebuggerEvent } from '../debugger/events.ts';
import type { DebugSession } from '../debugger/session.ts';

export type Place = Pick<GeolocationCoordinates, 'latitude' | 'longitude' | 'accuracy'>;

/** Runs in the page's own world, as text, so it can use nothing from outside itself. Null puts the real methods back. */
function standIn(first: Place | null): void {
  const { prototype } = Geolocation;
  const key = Symbol.for('tabduct.position');
  const earlier: unknown = Reflect.get(prototype, key);
  if (typeof earlier === 'function') earlier(first);
  if (earlier || !first || !isSecureContext) return;

  let place = first;
  const { getCurrentPosition, watchPosition, clearWatch } = prototype;
  const { query } = Permissions.prototype;
  const watchers = new Map<number, PositionCallback>();
  // Far from the ids that the real method gives.
  let lastId = 2 ** 30;
  const position = (): GeolocationPosition => {
    const data = { ...place, altitude: null, altitudeAccuracy: null, heading: null, speed: null };
    const timestamp = Date.now();
    return { coords: { ...data, toJSON: () => data }, timestamp, toJSON: () => ({ coords: data, timestamp }) };
  };
  const tell = (id: number): unknown => setTimeout(() => watchers.get(id)?.(position()));
  const move = (to: Place | null): void => {
    if (to) {
      if (to.latitude !== place.latitude || to.longitude !== place.longitude) [...watchers.keys()].forEach(tell);
      place = to;
      return;
    }
    Object.assign(prototype, { getCurrentPosition, watchPosition, clearWatch });
    Permissions.prototype.query = query;
    Reflect.deleteProperty(prototype, key);
  };
  Reflect.set(prototype, key, move);
  prototype.getCurrentPosition = (callback): void => void setTimeout(() => callback(position()));
  prototype.watchPosition = (callback): number => {
    watchers.set(++lastId, callback);
    tell(lastId);
    return lastId;
  };
  prototype.clearWatch = function (id): void {
    if (!watchers.delete(id)) clearWatch.call(this, id);
  };
  Permissions.prototype.query = async function (asked): Promise<PermissionStatus> {
    const status = await query.call(this, asked);
    return asked.name === 'geolocation' ? Object.defineProperty(status, 'state', { value: 'granted' }) : status;
  };
  // Nothing could reach a document in the back-forward cache to undo this.
  addEventListener('pagehide', () => move(null), { once: true });
}

/** By tab: the script that each new document starts with. */
const scripts = new Map<number, { script: Promise<{ identifier: string }>; place?: Place }>();

export async function emulatePosition(session: DebugSession, place?: Place): Promise<void> {
  const earlier = scripts.get(session.chromeId);
  if (!earlier && !place) return;
  const source = `(${standIn})(${JSON.stringify(place ?? null)})`;
  const script = session.send('Page.addScriptToEvaluateOnNewDocument', { source, runImmediately: true });
  scripts.set(session.chromeId, { script, place });
  await Promise.all([
    script,
    earlier?.script.then(
      (added) => session.send('Page.removeScriptToEvaluateOnNewDocument', added),
      () => undefined,
    ),
    place
      ? session.send('Emulation.setGeolocationOverride', place)
      : session.send('Emulation.clearGeolocationOverride'),
  ]);
}

// A restored document is not a new one, and took the stand-in away when it was left.
onDebuggerEvent('Page.frameNavigated', ({ type }, session) => {
  const place = type === 'BackForwardCacheRestore' && scripts.get(session.chromeId)?.place;
  if (place) emulatePosition(session, place).catch(() => undefined);
});

// Chrome forgets the script, but not what it has done.
onDebuggerDetach((tabId) => {
  if (!scripts.delete(tabId)) return;
  const injection = { target: { tabId, allFrames: true }, world: 'MAIN', injectImmediately: true } as const;
  chrome.scripting.executeScript({ ...injection, func: standIn, args: [null] }).catch(() => undefined);
});
