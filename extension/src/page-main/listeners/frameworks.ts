// What frameworks leave on an element when they listen for it. It can be read long after the page has loaded.

import { attempt, each, fits, native } from '../natives.ts';
import { CLICK_TYPE } from './events.ts';

/** The name of a handler in React, Vue and Preact 11, or its key in the tables of Preact 10 and Svelte. */
const HANDLER_KEY = /^(on)?((dbl|double)?click|(mouse|pointer)(down|up))(capture|once|passive|true|false)*$/i;
const HANDLER_TABLE = /^(__reactProps\$|__reactEventHandlers\$|(_vei|__e|l|_listeners|events)$)/;
/** Solid, Svelte and Angular's zone.js have a property for each type. */
const OWN_HANDLER = /^(\$\$|__|__zone_symbol__)((dbl)?click|(mouse|pointer)(down|up))(true|false)?$/;

type Key = string | symbol;
type Table = Record<Key, unknown>;

const nameOf = (key: Key): string => (typeof key === 'symbol' ? (native.description(key) ?? '') : key);

function someKey(keys: Key[], test: (name: string, key: Key) => unknown): boolean {
  for (let index = 0, key = keys[0]; index < keys.length; key = keys[++index]) {
    if (key !== undefined && test(nameOf(key), key)) return true;
  }
  return false;
}

/** Whether one of the element's own properties holds a handler for clicks. */
export function holdsHandler(element: object, keys: Key[]): boolean {
  return someKey(keys, (name, key) => {
    if (fits(OWN_HANDLER, name)) return (element as Table)[key];
    const table = fits(HANDLER_TABLE, name) && (element as Table)[key];
    if (typeof table !== 'object' || table === null) return false;
    return someKey(native.ownKeys(table), (entry) => fits(HANDLER_KEY, entry) && (table as Table)[entry]);
  });
}

/** React listens at its root for every event of the application. */
export const isReactRoot = (keys: Key[]): boolean => someKey(keys, (name) => fits(/^_reactListening/, name));

type JQueryEvents = Record<string, { selector?: string }[]>;

/** Calls `take` with the selector of each of jQuery's click handlers on `owner`, if any. Returns whether there is one. */
export function eachJQueryHandler(owner: object, keys: Key[], take: (selector: string) => void): boolean {
  let found = false;
  each(keys, (key) => {
    if (!fits(/^jQuery/, nameOf(key))) return;
    const data = (owner as Record<Key, number | { events?: JQueryEvents } | undefined>)[key];
    const { jQuery } = window as { jQuery?: { _data?(owner: object, key: string): JQueryEvents | undefined } };
    // Before version 2.2, the property is only a key to the data.
    const events = typeof data === 'number' ? attempt(() => jQuery?._data?.(owner, 'events')) : data?.events;
    for (const type in events) {
      if (!fits(CLICK_TYPE, type)) continue;
      each(events[type] ?? [], ({ selector }) => {
        found = true;
        take(selector || '');
      });
    }
  });
  return found;
}
