/** Lets a call sleep until something happens in a tab. */
export class Changes {
  readonly #events = new EventTarget();

  announce(tabId: number): void {
    this.#events.dispatchEvent(new Event(String(tabId)));
  }

  /** Resolves at the next change, or when the time is up. */
  next(tabId: number, timeoutMs: number): Promise<void> {
    return new Promise((resolve) => {
      const done = (): void => {
        clearTimeout(timer);
        this.#events.removeEventListener(String(tabId), done);
        resolve();
      };
      const timer = setTimeout(done, timeoutMs);
      this.#events.addEventListener(String(tabId), done);
    });
  }
}
