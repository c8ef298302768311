/**
 * A page script that replaces every method and accessor of the common built-ins, and then their names. `how` is the
 * body of each replacement. The page's own scripts keep working through what they saved in `own`.
 */
export const breakBuiltIns = (how) => `(() => {
  const { defineProperty, getOwnPropertyDescriptor, getPrototypeOf, ownKeys } = Reflect;
  const names = ('Array Map Set WeakMap Function Object String RegExp Symbol Promise Date Proxy Number JSON Reflect Math ' +
    'Iterator EventTarget Event CustomEvent Node Element HTMLElement Document TreeWalker NodeList AbortController URL').split(' ');
  const iterators = [[], new Map(), new Set(), ''].map((each) => getPrototypeOf(each[Symbol.iterator]()));
  const owners = [...names.flatMap((name) => [window[name], window[name].prototype ?? {}]), ...iterators];
  const broken = function () { ${how} };
  const changes = owners.flatMap((owner) => ownKeys(owner).flatMap((key) => {
    const { value, get } = getOwnPropertyDescriptor(owner, key);
    if (key === 'constructor' || !(get || typeof value === 'function')) return [];
    return { owner, key, to: get ? { __proto__: null, get: broken } : { __proto__: null, value: broken } };
  }));
  for (const key of names) changes.push({ owner: window, key, to: { __proto__: null, value: broken } });
  for (const key of ['get', 'toJSON', 'bubbles', 'signal']) {
    changes.push({ owner: Object.prototype, key, to: { __proto__: null, value: broken } });
  }
  for (let at = 0; at < changes.length; at++) defineProperty(changes[at].owner, changes[at].key, changes[at].to);
})();`;
