import type { TabGuard } from '../../gate/guard.ts';

/** One value for each conversation on each tab, for the few that were used last. */
export class PerReader<Value> {
  readonly #values = new Map<string, Value>();

  constructor(private readonly limit: number) {}

  get(guard: TabGuard): Value | undefined {
    return this.#values.get(keyOf(guard));
  }

  set(guard: TabGuard, value: Value): void {
    const key = keyOf(guard);
    this.#values.delete(key);
    this.#values.set(key, value);
    const [oldest = key] = this.#values.keys();
    if (this.#values.size > this.limit) this.#values.delete(oldest);
  }

  drop(chromeId: number): void {
    for (const key of this.#values.keys()) if (key.startsWith(`[${chromeId},`)) this.#values.delete(key);
  }
}

function keyOf({ chromeId, call: { agent } }: TabGuard): string {
  return JSON.stringify([chromeId, agent.id, agent.conversation]);
}
