// A page can replace any built-in of its own world. So the hooks use only syntax and the functions that are taken here,
// once: no methods of arrays or strings, no iteration with `of` or spread, no `instanceof`, no other globals.

export type Realm = typeof window;
type Callable = (...args: never[]) => unknown;

/** Throws if `vets` is set and one of the functions is not the browser's own. */
function nativesOf(realm: Realm, vets: boolean) {
  function vetted<Value>(value: Value, name: string): Value {
    const source = vets && `${value}`;
    const code = `${name}() { [native code] }`;
    if (source === false || source === `function ${code}` || source === `function get ${code}`) return value;
    throw name;
  }
  const own = <Owner, Key extends keyof Owner & string>(owner: Owner, key: Key): Owner[Key] => vetted(owner[key], key);
  const apply: <Result>(run: (...args: never[]) => Result, self: unknown, args: ArrayLike<unknown>) => Result = own(
    realm.Reflect,
    'apply',
  );
  const describeProperty = own(realm.Reflect, 'getOwnPropertyDescriptor');
  const bind = own(realm.Function.prototype, 'bind');
  const call = own(realm.Function.prototype, 'call');
  const uncurried = <Result>(run: unknown): Result => apply(bind, call, [run]);
  const method = <Result extends Callable>(owner: object, key: string): Result =>
    uncurried(vetted((owner as Record<string, unknown>)[key], key));
  const getter = <Owner, Value>(owner: object, key: string): ((self: Owner) => Value) =>
    uncurried(vetted(describeProperty(owner, key)?.get, key));
  const { Document, Element, Event, EventTarget, HTMLElement } = realm;
  const weakMaps = realm.WeakMap.prototype;
  type Listen = (target: EventTarget, type: string, listener: (event: never) => void, capture?: boolean) => void;
  return {
    apply,
    describeProperty,
    defineProperty: own(realm.Reflect, 'defineProperty'),
    prototypeOf: own(realm.Reflect, 'getPrototypeOf'),
    construct: own(realm.Reflect, 'construct'),
    ownKeys: own(realm.Reflect, 'ownKeys'),
    set: own(realm.Reflect, 'set'),
    now: own(realm.Date, 'now'),
    stringify: own(realm.JSON, 'stringify'),
    Proxy: own(realm, 'Proxy'),
    WeakMap: own(realm, 'WeakMap'),
    CustomEvent: own(realm, 'CustomEvent'),
    exec: method<(pattern: RegExp, text: string) => RegExpExecArray | null>(realm.RegExp.prototype, 'exec'),
    sort: method<<Item>(items: Item[], by: (a: Item, b: Item) => number) => Item[]>(realm.Array.prototype, 'sort'),
    description: getter<symbol, string | undefined>(realm.Symbol.prototype, 'description'),
    lookUp: method<<Value>(map: WeakMap<object, Value>, key: object) => Value | undefined>(weakMaps, 'get'),
    store: method<<Value>(map: WeakMap<object, Value>, key: object, value: Value) => void>(weakMaps, 'set'),
    setTimeout: method<(self: Window, run: () => void, delay?: number) => number>(realm, 'setTimeout'),
    listen: method<Listen>(EventTarget.prototype, 'addEventListener'),
    unlisten: method<Listen>(EventTarget.prototype, 'removeEventListener'),
    dispatch: method<(target: EventTarget, event: Event) => boolean>(EventTarget.prototype, 'dispatchEvent'),
    cancel: method<(event: Event) => void>(Event.prototype, 'preventDefault'),
    pathOf: method<(event: Event) => EventTarget[]>(Event.prototype, 'composedPath'),
    typeOf: getter<Event, string>(Event.prototype, 'type'),
    detailOf: getter<Event, unknown>(realm.CustomEvent.prototype, 'detail'),
    isHidden: getter<Document, boolean>(Document.prototype, 'hidden'),
    readyState: getter<Document, DocumentReadyState>(Document.prototype, 'readyState'),
    walker: method<(self: Document, root: Node, show: number) => TreeWalker>(Document.prototype, 'createTreeWalker'),
    nextElement: method<(walker: TreeWalker) => Element | null>(realm.TreeWalker.prototype, 'nextNode'),
    parentOf: getter<Node, Element | null>(realm.Node.prototype, 'parentElement'),
    tagOf: getter<Element, string>(Element.prototype, 'localName'),
    namespaceOf: getter<Element, string | null>(Element.prototype, 'namespaceURI'),
    shadowRootOf: getter<Element, ShadowRoot | null>(Element.prototype, 'shadowRoot'),
    onclick: getter<Element, unknown>(HTMLElement.prototype, 'onclick'),
    onmousedown: getter<Element, unknown>(HTMLElement.prototype, 'onmousedown'),
  };
}

export let native: ReturnType<typeof nativesOf>;

/** Returns whether it worked. */
export function takeNatives(realm: Realm | undefined, vets: boolean): boolean {
  const taken = realm && attempt(() => nativesOf(realm, vets));
  if (taken) native = taken;
  return taken !== undefined;
}

/** For work on the page's own objects. If they are broken, the page must go on as if nobody had looked. */
export function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** A table that inherits nothing from the page's `Object`. */
export const newTable = <Value>(): Record<PropertyKey, Value> => bare({});

/** A copy that inherits nothing, for options, descriptors and messages, of which the browser reads absent keys too. */
export const bare = <Shape extends object>(shape: Shape): Shape => ({ __proto__: null, ...shape });

export function each<Item>(items: ArrayLike<Item>, visit: (item: Item) => void): void {
  for (let index = 0; index < items.length; index++) visit(items[index] as Item);
}

export function append<Item>(items: Item[], item: Item): void {
  items[items.length] = item;
}

export const fits = (pattern: RegExp, text: string): boolean => native.exec(pattern, text) !== null;

/** Tells the isolated world, which hears it before this returns. Returns whether that cancelled the event. */
export function tell(type: string, detail?: unknown, target: EventTarget = window): boolean {
  return !native.dispatch(target, new native.CustomEvent(type, bare({ detail, cancelable: true, composed: true })));
}
