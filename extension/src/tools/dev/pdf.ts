import { ToolError } from '../../../../protocol/errors.ts';
import type { ToolArguments } from '../../../../protocol/generated/types.ts';
import type { Page, TabHandle } from '../../worker/handles.ts';
import { FRAME_TIMEOUT_MS, placeFrames, unlessFrameFails } from '../read/frames.ts';

/** The page as it prints, with blanks for all that a screenshot masks. */
export async function pdfOf(tab: TabHandle, options: ToolArguments['export_page']): Promise<Blob> {
  const printer = await tab.printer();
  const top = await tab.page();
  const frames = await placeFrames(tab);
  const mark = `data-tabduct-${crypto.randomUUID()}`;
  const marked: Page[] = [];

  /** Inner documents first: a frame is printed only if its own blanks are in place. */
  async function prepare(page: Page): Promise<true> {
    const patience = page === top ? {} : { timeoutMs: FRAME_TIMEOUT_MS };
    const inner = frames.filter(({ parent }) => parent.frameId === page.frameId);
    const ready = await Promise.all(inner.map((frame) => frame.page && unlessFrameFails(prepare(frame.page))));
    const shown = inner.filter((_, index) => ready[index]).map(({ ref }) => ref);
    const shownMedia = await tab.shownMedia(top, page, true, patience);
    await tab.findEchoes(page, patience);
    const css = await page.ask('markForPrint', { mark, frames: shown, shownMedia }, patience);
    marked.push(page);
    await printer.addStyle(page, css);
    return true;
  }

  const unmark = async (page: Page): Promise<boolean> => {
    await tab.findEchoes(page);
    return page.ask('unmarkAfterPrint', { mark });
  };
  let pdf: Blob;
  let unmarked: PromiseSettledResult<boolean>[];
  try {
    await prepare(top);
    pdf = await printer.print(top, options);
  } finally {
    unmarked = await Promise.allSettled(marked.map(unmark));
  }
  // A document that no longer answers may have given way to one without blanks, or to a blocked site.
  if (unmarked.every((each) => each.status === 'fulfilled' && each.value)) return pdf;
  throw new ToolError('NAVIGATED', 'The page or a frame changed while it was printed.', 'Try again.');
}
