import type { FrameSlot, Passage } from '../../page/passage.ts';
import type { Frame, Page, TabHandle } from '../../worker/handles.ts';
import { childFrames, unlessFrameFails } from './frames.ts';

export interface Stitched {
  text: string;
  whole: boolean;
}

export interface Stitching {
  /** Reads the beginning of a frame's document, up to about `maxChars`. */
  read(page: Page, maxChars: number): Promise<Passage>;
  /** What goes in the slot. `inside` is left out for a frame that cannot be read, of which nothing may be told. */
  fill(slot: FrameSlot, inside?: { page: Page; text: string }): string;
}

/** Frames read at once. Reading all would cost their number times `maxChars`. */
const BATCH = 25;

/** Puts what each frame holds in its place, to any depth, until the text is longer than `maxChars`. */
export function stitcher(
  tab: TabHandle,
  { read, fill }: Stitching,
): (page: Page, passage: Passage, maxChars: number) => Promise<Stitched> {
  let frames: Promise<Frame[]> | undefined;

  const readInside = async (page: Page, maxChars: number): Promise<Stitched & { page: Page }> => ({
    page,
    ...(await stitch(page, await read(page, maxChars), maxChars)),
  });

  async function stitch(page: Page, passage: Passage, maxChars: number): Promise<Stitched> {
    const slots = passage.slots.filter(({ offset }) => offset <= maxChars);
    const end = passage.slots[slots.length]?.offset;
    let text = '';
    let from = 0;
    if (slots.length > 0) {
      frames ??= tab.frames();
      const children = await childFrames(
        tab,
        page,
        await frames,
        slots.map(({ ref }) => ref),
      );
      const pages = new Map(children.map((child) => [child.element.ref, child.page]));
      for (let first = 0; first < slots.length; first += BATCH) {
        const batch = slots.slice(first, first + BATCH);
        const room = maxChars - text.length;
        const read = batch.map(({ ref }) => {
          const child = pages.get(ref);
          return child && unlessFrameFails(readInside(child, room));
        });
        const insides = await Promise.all(read);
        for (const [index, slot] of batch.entries()) {
          const inside = insides[index];
          text += passage.text.slice(from, slot.offset) + fill(slot, inside);
          from = slot.offset;
          if (text.length > maxChars || inside?.whole === false) return { text, whole: false };
        }
      }
    }
    return { text: text + passage.text.slice(from, end), whole: passage.whole && end === undefined };
  }

  return stitch;
}
