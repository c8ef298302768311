import type { ToolArguments } from '../../../../protocol/generated/types.ts';
import type { OutlineRequest } from '../../page/outline/outline.ts';
import type { Passage } from '../../page/passage.ts';
import { hideSecrets } from '../../saved/echoes.ts';
import type { Page, TabHandle } from '../../worker/handles.ts';
import { charsNeeded, cut, endOf, fenced, limitOf, type Part, partOf } from '../output/bounded.ts';
import { quote } from '../output/untrusted.ts';
import { FRAME_TIMEOUT_MS } from './frames.ts';
import { pageLine, statusNotes } from './heading.ts';
import { type Stitched, stitcher } from './stitch.ts';

const FROM_TOP = '--- the whole page, from the top ---\n';
const PDF_NOTE = 'This tab shows a PDF, which has no outline. get_page_content reads its text.';

async function withFrames(tab: TabHandle, page: Page, own: Passage, request: OutlineRequest): Promise<Stitched> {
  const stitch = stitcher(tab, {
    read: (frame, maxChars) =>
      frame.ask('outline', { ...request, ref: undefined, maxChars }, { timeoutMs: FRAME_TIMEOUT_MS }),
    fill: ({ title, depth }, inside) => {
      if (!inside) return ' unreadable';
      const lines = inside.text.split('\n').filter(Boolean);
      return `${title && ` ${quote(title)}`} ${inside.page.frameId}${lines.map((line) => `\n${' '.repeat(depth)}${line}`).join('')}`;
    },
  });
  const all = await stitch(page, own, request.maxChars);
  return { ...all, text: hideSecrets(all.text) };
}

/** The length of the lines with which both texts start. */
function sharedStart(one: string, other: string): number {
  let length = 0;
  while (length < one.length && one[length] === other[length]) length++;
  return length === 0 ? 0 : one.lastIndexOf('\n', length - 1) + 1;
}

/** The first part of an outline that does not fit: what is in view, then the page in order for as long as there is room. */
function viewFirst(view: string, all: Stitched, limit: number): Part {
  if (all.text.startsWith(view)) return partOf(all.text, 0, endOf(all.text, 0, limit), all.whole);
  const shown = view.slice(0, endOf(view, 0, limit));
  const start = sharedStart(shown, all.text);
  const divider = start > 0 ? '--- the rest of the page, in order ---\n' : FROM_TOP;
  const room = limit - shown.length - divider.length;
  const end = room > 0 ? all.text.lastIndexOf('\n', start + room - 1) + 1 : start;
  const rest = partOf(all.text, start, Math.max(start, end), all.whole);
  return { text: rest.text ? shown + divider + rest.text : shown, note: rest.note };
}

/** The finished reply: an outline of the tab, a frame or an element. */
export async function outlineOf(tab: TabHandle, args: ToolArguments['get_dom_snapshot']): Promise<string> {
  const page = await (args.ref ? tab.pageOf(args.ref) : tab.page(args.frameId));
  await tab.learnListeners(page);
  const request = { ref: args.ref, interactive: args.filter === 'interactive', maxChars: charsNeeded(args) };
  const limit = limitOf(args);
  const startsInView = !args.cursor && !args.ref;
  const own = await page.ask('outline', { ...request, viewBeyond: startsInView ? limit : undefined });
  const all = { ...own, ...(await withFrames(tab, page, own, request)) };
  const fits = all.whole && all.text.length <= limit;
  let part: Part;
  if (fits || !startsInView) part = cut(all.text, args, all.whole);
  else {
    // The page cannot know that its frames make the outline too long.
    const inView = { ...request, inView: true };
    const view = own.view ?? (await page.ask('outline', inView));
    part = viewFirst((await withFrames(tab, page, view, inView)).text, all, limit);
  }
  const { status } = all;
  const scroll = status.scroll.range > 0 ? ` scroll-y=${status.scroll.at}/${status.scroll.range}` : '';
  const size = part.note && !all.whole ? ` The page has ${all.elements} elements; find, ref and filter read less.` : '';
  // A part that starts within a line must not pass for a line of its own.
  const lead = args.cursor ? (part.continuesLine ? '…' : '') : `${pageLine(status)}${scroll}\n`;
  return [
    fenced({ text: lead + part.text.trimEnd(), note: part.note + size }),
    ...(all.modal ? ['A modal dialog is open. Controls marked covered are behind it.'] : []),
    ...(status.pdf ? [PDF_NOTE] : statusNotes(status)),
  ].join('\n');
}
