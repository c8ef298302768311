import { attempt, bare, native } from './natives.ts';

/** `proceed` calls the page's function with the same receiver and `args`. */
export type Wrapper<Self> = (proceed: () => unknown, args: unknown[], self: Self) => unknown;

/** Changes to the page that are undone together. */
export class Patches {
  active = true;
  #undo = (): void => {};

  /**
   * Wraps a method, if the page still has it. A page that kept a reference to the stand-in, or wrapped it in turn, gets
   * the original's behaviour after `restore`, unless the wrapper `lasts`.
   */
  wrap<Owner extends object>(find: () => Owner, key: keyof Owner, wrapper: Wrapper<Owner>, lasts = false): void {
    this.#standIn(find, key, {
      apply: (target, self: Owner, args: unknown[]): unknown => {
        const proceed = (): unknown => native.apply(target, self, args);
        return this.active || lasts ? wrapper(proceed, args, self) : proceed();
      },
    });
  }

  /** Tells of each object that a constructor makes. */
  watchNew<Owner extends object>(
    find: () => Owner,
    key: keyof Owner,
    hear: (made: object, args: unknown[]) => void,
  ): void {
    this.#standIn(find, key, {
      construct: (target, args: unknown[], kind): object => {
        const made = native.construct(target, args, kind);
        hear(made, args);
        return made;
      },
    });
  }

  #standIn<Owner extends object>(find: () => Owner, key: keyof Owner, traps: ProxyHandler<() => unknown>): void {
    attempt(() => {
      const owner = find();
      const original = owner[key];
      if (typeof original !== 'function') return;
      const standIn = new native.Proxy(original as () => unknown, bare(traps));
      native.set(owner, key, standIn);
      this.onRestore(() => owner[key] === standIn && native.set(owner, key, original));
    });
  }

  listen<Kind extends Event>(type: string, listener: (event: Kind) => void, capture = false): void {
    native.listen(window, type, listener, capture);
    this.onRestore(() => native.unlisten(window, type, listener, capture));
  }

  onRestore(undo: () => void): void {
    const earlier = this.#undo;
    this.#undo = () => {
      attempt(undo);
      earlier();
    };
  }

  restore(): void {
    if (this.active) this.#undo();
    this.active = false;
  }
}
