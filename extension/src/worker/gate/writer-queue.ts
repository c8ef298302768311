/** One writer per tab, in order of arrival. */
export class WriterQueue {
  private readonly tails = new Map<number, Promise<void>>();

  /** `release` may be called before `turn` has come, which gives up the place. */
  join(chromeId: number): { turn: Promise<void>; release(): void } {
    const turn = this.tails.get(chromeId) ?? Promise.resolve();
    const released = Promise.withResolvers<void>();
    const tail = turn.then(() => released.promise);
    this.tails.set(chromeId, tail);
    void tail.then(() => this.tails.get(chromeId) === tail && this.tails.delete(chromeId));
    return { turn, release: released.resolve };
  }
}
