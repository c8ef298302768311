import { ToolError } from '../../../../protocol/errors.ts';
import type { Content, ContentRequest, Format } from '../../page/content/content.ts';
import type { AskOptions, Page, TabHandle, TabTool } from '../../worker/handles.ts';
import { charsNeeded, cut, fenced } from '../output/bounded.ts';
import { FRAME_TIMEOUT_MS } from './frames.ts';
import { pageLine, shortUrl, statusNotes } from './heading.ts';
import { type Stitching, stitcher } from './stitch.ts';

const PDF_WITHOUT_TEXT = 'This is a PDF with no text to copy, such as a scan. Take a screenshot to read it.';

const fillText: Stitching['fill'] = (_slot, inside) =>
  inside
    ? `[frame ${inside.page.frameId}]\n${inside.text}\n[end of frame ${inside.page.frameId}]`
    : '[unreadable frame]';

const FILLS: Record<Format, Stitching['fill']> = {
  markdown: fillText,
  text: fillText,
  html: (_slot, inside) =>
    inside
      ? ` data-frame="${inside.page.frameId}" src="${shortUrl(inside.page.url)}">${inside.text}`
      : ' data-unreadable>',
};

async function readContent(
  tab: TabHandle,
  page: Page,
  request: ContentRequest,
  options?: AskOptions,
): Promise<Content> {
  const mayConvert = request.format === 'markdown' || request.article;
  if (mayConvert && !(await page.ask('hasConverters', null, options))) await tab.addConverters(page);
  return page.ask('content', request, options);
}

export const getPageContent: TabTool<'get_page_content'> = async (args, tab) => {
  const { format = 'markdown', article, ref, selector } = args;
  if (ref && selector) throw new ToolError('INVALID_ARGUMENT', 'Both ref and selector are given.', 'Give one of them.');
  const page = await (ref ? tab.pageOf(ref) : tab.page(args.frameId));
  const maxChars = charsNeeded(args);
  const own = await readContent(tab, page, { format, article, ref, selector, maxChars });
  const stitch = stitcher(tab, {
    read: (frame, room) => readContent(tab, frame, { format, maxChars: room }, { timeoutMs: FRAME_TIMEOUT_MS }),
    fill: FILLS[format],
  });
  const { text, whole } = await stitch(page, own, maxChars);
  const part = cut(text, args, whole);
  const isWholePage = !args.cursor && !ref && !selector && format !== 'html';
  return [
    fenced({ ...part, text: isWholePage ? `${pageLine(own.status)}\n\n${part.text}` : part.text }),
    ...(own.noArticle ? ['No article was found, so this is all the content.'] : []),
    ...(own.status.pdf ? [text.trim() ? 'This is the text of a PDF.' : PDF_WITHOUT_TEXT] : statusNotes(own.status)),
  ].join('\n');
};
