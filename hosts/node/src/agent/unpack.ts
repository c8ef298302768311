import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { chmod, mkdir, writeFile } from 'node:fs/promises';
import { dirname, resolve, sep } from 'node:path';
import { unzipSync } from 'fflate';
import { extract } from 'tar';
import { Problem, systemCode } from '../state/problem.ts';
import { type Binary, download } from './registry.ts';

const MAX_ARCHIVE_BYTES = 1024 * 1024 * 1024;
const BY_HAND = 'Install the agent yourself, then run `tabduct agent add`.';

export function inside(folder: string, name: string): string {
  const path = resolve(folder, name);
  if (path.startsWith(folder + sep)) return path;
  throw new Problem(`The download names ${JSON.stringify(name)}, which is outside its folder.`, BY_HAND);
}

/** Downloads a binary distribution into the folder. Resolves with the program's path. */
export async function unpack({ archive, cmd, sha256 }: Binary, folder: string): Promise<string> {
  const program = inside(folder, cmd);
  const [name = ''] = archive.split(/[?#]/);
  if (/\.(xz|zst)$/i.test(name)) throw new Problem(`${archive} is not a zip, tar.gz or tar.bz2.`, BY_HAND);
  const bytes = await download(archive, MAX_ARCHIVE_BYTES);
  if (sha256 && createHash('sha256').update(bytes).digest('hex') !== sha256.toLowerCase()) {
    throw new Problem(`${archive} does not match the registry's checksum.`, 'Nothing was installed. Try again later.');
  }
  if (/\.(tar\.gz|tgz)$/i.test(name)) await untar(bytes, folder);
  else if (/\.(tar\.bz2|tbz2)$/i.test(name)) await untar(bunzip(bytes), folder);
  else if (/\.zip$/i.test(name)) await unzip(bytes, folder);
  else await save(program, bytes);
  if (!existsSync(program)) throw new Problem(`${archive} does not hold ${cmd}.`, BY_HAND);
  await chmod(program, 0o700);
  return program;
}

/** The library keeps every entry and link within the folder, and when strict fails on one that is not. */
function untar(bytes: Buffer, cwd: string): Promise<void> {
  return new Promise((resolve, reject) => {
    extract({ cwd, strict: true, preserveOwner: false }).on('error', reject).on('close', resolve).end(bytes);
  });
}

/** Node has no bzip2. macOS and most Linux systems have the program, and builds for Windows are zips. */
function bunzip(input: Buffer): Buffer {
  const { status, stdout, error } = spawnSync('bzip2', ['-dc'], { input, maxBuffer: MAX_ARCHIVE_BYTES });
  if (status === 0) return stdout;
  if (systemCode(error) === 'ENOENT')
    throw new Problem('The download needs bzip2.', 'Install it, then run this again.');
  throw new Problem('The download is damaged, or too large.', BY_HAND);
}

async function unzip(bytes: Buffer, folder: string): Promise<void> {
  for (const [name, content] of Object.entries(unzipSync(bytes))) {
    if (!name.endsWith('/')) await save(inside(folder, name), content);
  }
}

/** Executable, since the library gives no modes and an agent may bring helpers. */
async function save(path: string, content: Uint8Array): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, content, { mode: 0o700 });
}
