import { stored } from '../../browser/storage.ts';

interface Counters {
  nextTab: number;
  nextFrame: number;
  nextRef: number;
  /** Chrome's id and the handle's number. */
  tabs: [number, number][];
}

const slot = stored<Counters>('names', 1);
/** Stored ahead of use, so that outlines need not wait for the disk and a restarted worker still reuses no number. */
const RESERVE = { frames: 50, refs: 1000 };

/** The names that agents see for tabs, frames and elements. None is ever given out twice while its tab lives. */
export class Names {
  private readonly tabs: Map<number, number>;
  private readonly frames = new Map<number, Map<string, string>>();
  private reserved = { frame: 0, ref: 0 };

  private constructor(private readonly counters: Counters) {
    this.tabs = new Map(counters.tabs);
  }

  static async load(isSameRun: boolean): Promise<Names> {
    const saved = await slot.load();
    const fresh = { nextTab: saved?.nextTab ?? 1, nextFrame: 1, nextRef: 1, tabs: [] };
    const names = new Names(isSameRun && saved ? saved : fresh);
    await names.save();
    return names;
  }

  /** Numbers are given out only to tabs that were shared, so that they tell nothing of the others. */
  tabNumber(chromeId: number): number {
    const known = this.tabs.get(chromeId);
    if (known) return known;
    const number = this.counters.nextTab++;
    this.tabs.set(chromeId, number);
    void this.save();
    return number;
  }

  chromeIdOf(number: number): number | undefined {
    for (const [chromeId, each] of this.tabs) if (each === number) return chromeId;
    return undefined;
  }

  isNamed(chromeId: number): boolean {
    return this.tabs.has(chromeId);
  }

  /** `to` is left out when the tab was closed. */
  moveTab(from: number, to?: number): void {
    const number = this.tabs.get(from);
    this.frames.delete(from);
    if (!number) return;
    this.tabs.delete(from);
    if (to !== undefined) this.tabs.set(to, number);
    void this.save();
  }

  /** Names the tab's child documents, and forgets those that are gone. */
  nameFrames(chromeId: number, documentIds: string[]): Map<string, string> {
    const known = this.frames.get(chromeId);
    const named = new Map(documentIds.map((id) => [id, known?.get(id) ?? `f${this.counters.nextFrame++}`]));
    this.frames.set(chromeId, named);
    if (this.counters.nextFrame > this.reserved.frame) void this.save();
    return named;
  }

  /** Top documents share one count, so that a ref from another page or tab is refused and never hits a stranger. */
  get nextRef(): number {
    return this.counters.nextRef;
  }

  usedRefsBelow(next: number): void {
    this.counters.nextRef = Math.max(this.counters.nextRef, next);
    if (next > this.reserved.ref) void this.save();
  }

  private save(): Promise<void> {
    const { nextTab, nextFrame, nextRef } = this.counters;
    this.reserved = { frame: nextFrame + RESERVE.frames, ref: nextRef + RESERVE.refs };
    return slot.save({ nextTab, nextFrame: this.reserved.frame, nextRef: this.reserved.ref, tabs: [...this.tabs] });
  }
}
