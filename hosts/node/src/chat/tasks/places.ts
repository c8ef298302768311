export const MAX_RUNNING = 4;

/** The places in which tasks run, whether a client or a shell started them. First come, first served. */
export class Places {
  private readonly taken = new Set<string>();
  private readonly line = new Map<string, () => void>();

  /** Calls `start` when the task has a place, which may be at once. Returns whether it has to wait. */
  claim(taskId: string, start: () => void): boolean {
    this.line.set(taskId, start);
    this.advance();
    return this.line.has(taskId);
  }

  /** Gives up a place, or the wait for one. */
  leave(taskId: string): void {
    this.line.delete(taskId);
    this.taken.delete(taskId);
    this.advance();
  }

  private advance(): void {
    for (const [taskId, start] of this.line) {
      if (this.taken.size >= MAX_RUNNING) return;
      this.line.delete(taskId);
      this.taken.add(taskId);
      start();
    }
  }
}
