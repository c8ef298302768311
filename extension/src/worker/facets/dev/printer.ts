import { ToolError } from '../../../../../protocol/errors.ts';
import { messageOf } from '../../../../../protocol/wire/errors.ts';
import { type PrintOptions, printToPdf } from '../../../browser/dev/pdf.ts';
import { requireDebugger } from '../../focus/devtools.ts';
import type { TabGuard } from '../../gate/guard.ts';
import type { Page } from '../../handles.ts';
import { cleanerOf } from '../observe/logs.ts';

export interface Printer {
  /** Until the call ends. As a user's style sheet, it outranks the page's and reaches into shadow roots. */
  addStyle(page: Page, css: string): Promise<void>;
  print(top: Page, options: PrintOptions): Promise<Blob>;
}

function requirePictures(guard: TabGuard): void {
  if (guard.allowances().screenshots) return;
  const cause = 'The user switched screenshots off for this tab, and a PDF is a picture too.';
  throw new ToolError('NOT_ALLOWED', cause, 'Read it with get_page_content.');
}

export async function openPrinter(guard: TabGuard): Promise<Printer> {
  requirePictures(guard);
  const session = await requireDebugger(guard, 'To print the page to a PDF.');
  return {
    async addStyle({ documentId }: Page, css: string): Promise<void> {
      const sheet = { target: { tabId: guard.chromeId, documentIds: [documentId] }, css, origin: 'USER' as const };
      guard.defer(() => void chrome.scripting.removeCSS(sheet).catch(() => undefined));
      await guard.guarded(() => chrome.scripting.insertCSS(sheet));
    },
    async print(top: Page, options: PrintOptions): Promise<Blob> {
      const clean = cleanerOf(guard, top.url);
      const pdf = await guard
        .guarded(() => printToPdf(session, options, (text) => clean(text) === text))
        .catch((error: unknown) => {
          if (error instanceof ToolError) throw error;
          throw new ToolError(
            'NOT_APPLIED',
            `Chrome did not print the page: ${messageOf(error)}`,
            'Take a screenshot.',
          );
        });
      requirePictures(guard);
      return pdf;
    },
  };
}
