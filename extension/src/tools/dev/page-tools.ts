import { ToolError } from '../../../../protocol/errors.ts';
import type { PageTool } from '../../page/dev/page-tools.ts';
import type { Page, TabTool } from '../../worker/handles.ts';
import { bounded, cut } from '../output/bounded.ts';
import { quote, untrusted } from '../output/untrusted.ts';
import { connectAll, FRAME_TIMEOUT_MS, unlessFrameFails } from '../read/frames.ts';

const MAX_DESCRIPTION = 2000;
const NO_WEBMCP =
  'This page has no WebMCP. It takes https or localhost, and a browser in which WebMCP is switched on, or a site in its origin trial.';

function linesOf({ name, description, inputSchema, annotations = {} }: PageTool, frameId: string): string {
  const hints = Object.keys(annotations).filter((hint) => annotations[hint]);
  const head = [quote(name), ...(frameId === 'top' ? [] : [`frameId=${frameId}`]), ...hints].join(' ');
  return `${head}: ${quote(description, MAX_DESCRIPTION)}${inputSchema ? `\n  args: ${JSON.stringify(inputSchema)}` : ''}`;
}

export const listPageTools: TabTool<'list_page_tools'> = async (args, tab) => {
  const own = await (await tab.page()).ask('pageTools', null);
  const frames = (await tab.frames()).filter(({ parentId, url }) => parentId && url);
  const inFrame = async (page: Page): Promise<string[]> => {
    const tools = await unlessFrameFails(page.ask('pageTools', null, { timeoutMs: FRAME_TIMEOUT_MS }));
    return tools?.map((tool) => linesOf(tool, page.frameId)) ?? [];
  };
  const framed = await Promise.all((await connectAll(tab, frames)).map(inFrame));
  const lines = [...(own ?? []).map((tool) => linesOf(tool, 'top')), ...framed.flat()];
  if (lines.length > 0) return bounded(lines.join('\n'), args);
  return own ? 'The page declares no tools.' : NO_WEBMCP;
};

async function toolNamed(page: Page, name: string): Promise<PageTool> {
  const tools = await page.ask('pageTools', null);
  const tool = tools?.find((each) => each.name === name);
  if (tool) return tool;
  const cause = tools ? `The document declares no tool ${quote(name)}.` : NO_WEBMCP;
  throw new ToolError(
    'TARGET_NOT_FOUND',
    cause,
    'Call list_page_tools, and pass the frameId that it gives.',
    'not_started',
  );
}

export const callPageTool: TabTool<'call_page_tool'> = async (
  { name, args: input = {}, frameId, maxChars },
  tab,
  call,
) => {
  const page = await tab.page(frameId);
  const tool = await toolNamed(page, name);
  const permit = await tab.authorize({
    async describe() {
      const { description } = Object.assign(tool, await toolNamed(page, name));
      const control = { ref: name, role: 'tool', name };
      return { facts: { action: 'page_tool', control, description, text: JSON.stringify(input, null, 1) }, page };
    },
  });
  const end = await permit.ask(page, 'callPageTool', { tool, input });
  if ('failure' in end) {
    const next = 'Check args against its schema. get_console_logs may hold the cause.';
    throw new ToolError('SCRIPT_FAILED', `The tool failed:\n${untrusted(end.failure)}`, next, 'unknown');
  }
  call.stepDone('call_page_tool');
  if ('filledIn' in end)
    return 'The tool filled in a form, which the page does not let it send. Check it, and click its button.';
  if (end.result === null) return 'The tool ran, and sent the page elsewhere. Take a new outline.';
  // Chrome's word for no result.
  if (end.result === 'undefined') return 'The tool ran, and returned nothing.';
  // No cursor is offered: repeating the call would run the tool again.
  const { text, note } = cut(end.result, { maxChars });
  return untrusted(text) + (note && '\nCut: the rest of the result is left out.');
};
