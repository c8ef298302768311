import { ToolError } from '../../../../protocol/errors.ts';
import { siteOf } from '../../consent/origins.ts';
import type { Page, TabHandle } from '../../worker/handles.ts';
import { quote } from '../output/untrusted.ts';

type OutputFile = Parameters<TabHandle['saveFile']>[0];

export function invalid(cause: string, next: string = 'Correct it and call again.'): ToolError {
  return new ToolError('INVALID_ARGUMENT', cause, next, 'not_started');
}

export const entryLine = (name: string, value: string): string =>
  [name, value].map((text) => quote(text, Number.POSITIVE_INFINITY)).join(' = ');

/** An argument that would be ignored is refused. */
export function refuseStray<Arguments>(args: Arguments, names: (keyof Arguments & string)[], goesWith: string): void {
  const stray = names.find((name) => args[name] !== undefined);
  if (stray) throw invalid(`Argument "${stray}" goes only with ${goesWith}.`);
}

/** The top document, which has to be a site's. */
export async function sitePage(tab: TabHandle): Promise<Page> {
  const page = await tab.page();
  if (/^https?:/.test(page.url)) return page;
  throw new ToolError('RESTRICTED_PAGE', 'The tab shows no http or https page.', 'Navigate to one.', 'not_started');
}

/** Saves a file that is named for the tab's site, and says where. */
export async function save(tab: TabHandle, type: OutputFile['type'], data: Blob): Promise<string> {
  const path = await tab.saveFile({ label: siteOf((await tab.info()).url), type, data });
  return `Saved ${data.size} bytes to ${path}`;
}
