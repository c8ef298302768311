// What frameworks leave on an element when they listen for it. It can be read long after the page has loaded.

export const CLICK_TYPES = ['click', 'dblclick', 'mousedown', 'mouseup', 'pointerdown', 'pointerup'];

const TYPES = CLICK_TYPES.join('|');
/** As React, Vue and Preact 11 name a handler. */
const HANDLER_NAME = new RegExp(`^on(${TYPES}|doubleclick)(capture|once|passive)*$`, 'i');
/** As Preact 10 and Svelte key their tables of handlers. */
const TABLE_KEY = new RegExp(`^(${TYPES})(true|false)?$`, 'i');
/** Solid, Svelte and Angular's zone.js have a property for each type. */
const OWN_PROPERTY = new RegExp(String.raw`^(\$\$|__|__zone_symbol__)(${TYPES})(true|false)?$`);

const hasEntry = (table: unknown, name: RegExp): boolean =>
  Object.keys(Object(table)).some((key) => name.test(key) && Object(table)[key]);

/** Whether one of the element's own properties holds a handler for clicks. */
export function holdsHandler(element: Element, key: string | symbol): boolean {
  const name = typeof key === 'symbol' ? (key.description ?? '') : key;
  const value = (): unknown => Reflect.get(element, key);
  if (
    name.startsWith('__reactProps$') ||
    name.startsWith('__reactEventHandlers$') ||
    name === '_vei' ||
    name === '__e'
  ) {
    return hasEntry(value(), HANDLER_NAME);
  }
  if (name === 'l' || name === '_listeners' || name === 'events') return hasEntry(value(), TABLE_KEY);
  return OWN_PROPERTY.test(name) && Boolean(value());
}

/** React listens at its root for every event of the application. */
export const marksRoot = (key: string | symbol): boolean => String(key).startsWith('_reactListening');

/** What jQuery's handlers on `owner` are for: itself, or the matches of their selectors. Nothing if it has none. */
export function jQueryTargets(owner: Element | Document, keys: (string | symbol)[]): Element[] | undefined {
  const handlers = keys.flatMap((key): { selector?: string }[] => {
    if (typeof key !== 'string' || !key.startsWith('jQuery')) return [];
    const data = Reflect.get(owner, key);
    // Before version 2.2, the property is only a key to the data.
    const events = typeof data === 'number' ? Reflect.get(window, 'jQuery')?._data?.(owner, 'events') : data?.events;
    return CLICK_TYPES.flatMap((type) => events?.[type] ?? []);
  });
  if (handlers.length === 0) return undefined;
  return handlers.flatMap(({ selector }) => {
    if (!selector) return owner instanceof Element ? [owner] : [];
    try {
      return [...owner.querySelectorAll(selector.replace(/^\s*>/, ':scope >'))];
    } catch {
      // jQuery has selectors of its own, such as `:visible`.
      return [];
    }
  });
}
