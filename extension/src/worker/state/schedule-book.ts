import { stored } from '../../browser/storage.ts';
import { originsOf } from '../../schedules/check.ts';
import type { Plan, Schedule } from '../../schedules/schedule.ts';

const slot = stored<Schedule[]>('schedules', 1);

/** The schedules that the user approved. A change takes effect at once; its promise resolves when it is stored. */
export class ScheduleBook {
  private readonly listeners: (() => void)[] = [];

  private constructor(private schedules: Schedule[]) {}

  static async load(): Promise<ScheduleBook> {
    return new ScheduleBook((await slot.load()) ?? []);
  }

  get all(): Schedule[] {
    return this.schedules;
  }

  get(id: string | undefined): Schedule | undefined {
    return this.schedules.find((schedule) => schedule.id === id);
  }

  /** Only for the user's form, and for what they approved on a card. */
  save({ name, prompt, agent, when, sites, level, webhook }: Plan, id?: string): Promise<void> {
    const since = Date.now();
    // A single time may have passed while its card waited.
    const handledUntil = when.kind === 'once' ? Math.min(since, when.at - 1) : since;
    const saved = { name, prompt, agent, when, sites: originsOf(sites), level, webhook, since, handledUntil };
    const old = this.get(id);
    if (old) return this.commit(this.schedules.map((each) => (each === old ? { ...old, ...saved } : each)));
    return this.commit([...this.schedules, { ...saved, id: crypto.randomUUID(), enabled: true }]);
  }

  update(id: string, change: Partial<Omit<Schedule, keyof Plan | 'id'>>): Promise<void> {
    return this.commit(this.schedules.map((each) => (each.id === id ? { ...each, ...change } : each)));
  }

  remove(id: string): Promise<void> {
    return this.commit(this.schedules.filter((each) => each.id !== id));
  }

  onChange(listener: () => void): void {
    this.listeners.push(listener);
  }

  private commit(schedules: Schedule[]): Promise<void> {
    this.schedules = schedules;
    const saved = slot.save(schedules);
    for (const listener of this.listeners) listener();
    return saved;
  }
}
