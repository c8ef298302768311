import type { Box } from '../../page/dom/frames.ts';
import type { Page, TabHandle } from '../../worker/handles.ts';
import { framePath, toTop } from '../read/frames.ts';

/** The element that a screenshot is to show. */
export class Subject {
  private constructor(
    private readonly tab: TabHandle,
    /** The element, and then the frames round it. */
    private readonly chain: [{ page: Page; ref: string }, ...{ page: Page; ref: string }[]],
  ) {}

  static async find(tab: TabHandle, { ref, selector }: { ref?: string; selector?: string }): Promise<Subject> {
    const page = await (ref === undefined ? tab.page() : tab.pageOf(ref));
    const own = { page, ref: await page.ask('findSubject', { ref, selector }) };
    const frames = (await framePath(tab, page)).map((frame) => ({ page: frame.parent, ref: frame.ref }));
    return new Subject(tab, [own, ...frames.reverse()]);
  }

  get ref(): string {
    return this.chain[0].ref;
  }

  /** Scrolls it into view, and back when `until` aborts: a screenshot leaves the page as it was. */
  async reveal(until: AbortSignal): Promise<void> {
    for (const { page, ref } of this.chain) page.ask('keepScroll', { ref }, { signal: until }).catch(() => undefined);
    // Scrolling in a frame scrolls its parents too, so each must have noted its place first.
    await this.boxes();
    for (const { page, ref } of this.chain) await page.ask('reveal', { ref });
  }

  /** Each in its own document's viewport. */
  boxes(): Promise<{ ref: string; box: Box }[]> {
    return Promise.all(this.chain.map(async ({ page, ref }) => ({ ref, box: await page.ask('subjectBox', { ref }) })));
  }

  /** In the top viewport. */
  async place(): Promise<Box> {
    const [{ page, ref }] = this.chain;
    const frame = (await framePath(this.tab, page)).at(-1);
    return frame?.distorted ? frame.box : toTop(frame, await page.ask('subjectBox', { ref }));
  }
}
