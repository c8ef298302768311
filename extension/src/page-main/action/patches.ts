// Taken before the page's scripts run, which may have a `Proxy` of their own.
export const { Proxy: NativeProxy } = globalThis;
const { apply, set } = Reflect;

let undos: (() => void)[] = [];

/**
 * Replaces a method until `restoreAll`. A page that kept a reference to the replacement, or wrapped it in turn, gets
 * the original's behaviour from then on.
 */
export function patch<Owner extends object, Key extends keyof Owner>(
  owner: Owner,
  key: Key,
  replace: (original: Owner[Key]) => Owner[Key],
): void {
  const original = owner[key];
  if (typeof original !== 'function') return;
  let current: unknown = replace(original);
  const standIn = new NativeProxy(original, {
    apply: (_, self, args) => apply(typeof current === 'function' ? current : original, self, args),
  });
  // In a page that was shared late, it may be the page's all the same.
  if (typeof standIn !== 'function') return;
  set(owner, key, standIn);
  onRestore(() => {
    current = original;
    if (owner[key] === standIn) set(owner, key, original);
  });
}

export function onRestore(undo: () => void): void {
  undos.push(undo);
}

export function restoreAll(): void {
  for (const undo of undos.reverse()) undo();
  undos = [];
}
