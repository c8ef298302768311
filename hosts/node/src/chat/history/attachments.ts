import { randomBytes } from 'node:crypto';
import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import type { Attachment, Upload } from '../../../../../protocol/generated/chat-types.ts';
import { Problem } from '../../state/problem.ts';

export const MAX_UPLOAD_BYTES = 20 * 1024 * 1024;
/** In characters, of up to four bytes each, within the 255 bytes of a file's name. */
const MAX_STEM = 50;

const folderOf = (chatFolder: string, id: string): string => join(chatFolder, 'attachments', id);

/** Each has a folder of its own, so that it keeps its name when the agent uploads it to a page. */
export function attachmentPath(chatFolder: string, { id, name }: Attachment): string {
  const safe = name.replace(/[\\/:*?"<>|\p{Cc}]/gu, '_').replace(/[. ]+$/, '_');
  const extension = extname(safe).slice(0, 12);
  const stem = [...safe.slice(0, safe.length - extname(safe).length)].slice(0, MAX_STEM).join('');
  // Windows keeps these names for devices.
  return join(folderOf(chatFolder, id), `${stem.replace(/^(con|prn|aux|nul|com\d|lpt\d)$/i, '$1_')}${extension}`);
}

export function checkUploadSize(bytes: number): void {
  if (bytes <= MAX_UPLOAD_BYTES) return;
  const fix = 'Attach less, or put the files in the working folder.';
  throw new Problem(`A message can carry ${MAX_UPLOAD_BYTES / 1024 / 1024} MiB of attachments.`, fix);
}

export async function saveUploads(chatFolder: string, uploads: Upload[]): Promise<Attachment[]> {
  checkUploadSize(uploads.reduce((sum, { data }) => sum + Buffer.byteLength(data, 'base64'), 0));
  const saved = uploads.map(async ({ name, mimeType, source, data }) => {
    const bytes = Buffer.from(data, 'base64');
    const attachment = { id: randomBytes(8).toString('hex'), name, mimeType, size: bytes.length, source };
    await mkdir(folderOf(chatFolder, attachment.id), { recursive: true, mode: 0o700 });
    await writeFile(attachmentPath(chatFolder, attachment), bytes, { mode: 0o600 });
    return attachment;
  });
  return Promise.all(saved);
}

export async function readAttachment(chatFolder: string, id: string): Promise<Buffer> {
  const folder = folderOf(chatFolder, id);
  const files = await readdir(folder, { withFileTypes: true }).catch(() => []);
  const file = files.find((entry) => entry.isFile());
  if (!file) throw new Problem('The attachment is no longer on disk.', 'Attach it again.');
  return readFile(join(folder, file.name));
}
