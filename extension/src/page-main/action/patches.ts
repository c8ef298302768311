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
  const standIn = new Proxy(original, {
    apply: (_, self, args) => Reflect.apply(typeof current === 'function' ? current : original, self, args),
  });
  Reflect.set(owner, key, standIn);
  onRestore(() => {
    current = original;
    if (owner[key] === standIn) Reflect.set(owner, key, original);
  });
}

export function onRestore(undo: () => void): void {
  undos.push(undo);
}

export function restoreAll(): void {
  for (const undo of undos.reverse()) undo();
  undos = [];
}
