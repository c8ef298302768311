import { fromBase64 } from '../base64.ts';
import type { DebugSession } from '../debugger/session.ts';

export interface PrintOptions {
  paper?: 'a4' | 'letter';
  landscape?: boolean;
}

/** In inches. */
const PAPERS = { a4: { paperWidth: 8.27, paperHeight: 11.69 }, letter: { paperWidth: 8.5, paperHeight: 11 } };
const PRINT_MS = 45_000;
/** A title or a link's address. Chrome writes them uncompressed, as ASCII in brackets or as UTF-16 in hex. */
const TEXT_ENTRY = /(?<=\/(?:Title|URI) )(?:\((?:[^\\()]|\\.)*\)|<[\dA-F]*>)/g;

function textOf(entry: string): string {
  if (entry.startsWith('(')) return entry.slice(1, -1).replace(/\\(.)/g, '$1');
  const bytes = (entry.match(/\w\w/g) ?? []).map((pair) => Number.parseInt(pair, 16));
  return new TextDecoder('utf-16be').decode(new Uint8Array(bytes));
}

/** A title or address that `isShown` refuses is emptied in place, so that the file's offsets hold. */
export async function printToPdf(
  session: DebugSession,
  { paper = 'a4', landscape }: PrintOptions,
  isShown: (text: string) => boolean,
): Promise<Blob> {
  // Tags would describe the page a second time, past the masks.
  const params = {
    ...PAPERS[paper],
    landscape,
    printBackground: true,
    preferCSSPageSize: true,
    generateTaggedPDF: false,
  };
  const { data } = await session.send('Page.printToPDF', params, { timeoutMs: PRINT_MS });
  const bytes = fromBase64(data);
  for (const { 0: entry, index } of atob(data).matchAll(TEXT_ENTRY)) {
    if (!isShown(textOf(entry))) bytes.set(new TextEncoder().encode('()'.padEnd(entry.length)), index);
  }
  return new Blob([bytes]);
}
