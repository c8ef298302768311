import { ToolError } from '../../../../protocol/errors.ts';
import type { Page, Permit, TabHandle } from '../../worker/handles.ts';

export type LocalFile = Awaited<ReturnType<TabHandle['statFile']>>;

const MAX_BYTES = 100 * 1024 * 1024;
const PART_BYTES = 512 * 1024;
/** How many parts the host is asked for at once. */
const READ_AHEAD = 4;

export function statFiles(tab: TabHandle, paths: string[]): Promise<LocalFile[]> {
  return Promise.all(paths.map((path) => tab.statFile(path)));
}

/** Only under a permit, as it tells the agent something of the files. */
function checkSize(files: LocalFile[]): void {
  if (files.reduce((sum, { size }) => sum + size, 0) <= MAX_BYTES) return;
  throw new ToolError(
    'TOO_LARGE',
    'One upload may hold at most 100 MB.',
    'Upload less, or ask the user to.',
    'not_started',
  );
}

/** Hands the files to the page script. The page itself sees nothing of them until the step runs. */
export async function sendFiles(permit: Permit, page: Page, files: LocalFile[]): Promise<void> {
  checkSize(files);
  for (const [index, { path, size, modified, mimeType }] of files.entries()) {
    const file = { index, size, name: path.split(/[\\/]/).at(-1) ?? path, type: mimeType, lastModified: modified };
    const offsets = Array.from({ length: Math.max(1, Math.ceil(size / PART_BYTES)) }, (_, part) => part * PART_BYTES);
    const read = (offset: number): Promise<string> | string =>
      size === 0 ? '' : permit.readFile(path, offset, Math.min(PART_BYTES, size - offset));
    for (let at = 0; at < offsets.length; at += READ_AHEAD) {
      const parts = await Promise.all(offsets.slice(at, at + READ_AHEAD).map(read));
      // One at a time: the page puts off a request that reaches it late, and the next one would overtake it.
      for (const [part, base64] of parts.entries()) {
        await permit.ask(page, 'receiveFilePart', { ...file, base64, first: index + at + part === 0 });
      }
    }
  }
}
