import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { glob } from 'tinyglobby';
import { root } from './paths.ts';

/** Writes `dist/tabduct-extension.zip`: what the browser loads, without sources and tests. */
export async function zipExtension(): Promise<void> {
  const base = join(root, 'extension');
  const names = await glob(['manifest.json', '{dist,icons,_locales}/**'], { cwd: base });
  const files: Record<string, Uint8Array> = {};
  for (const name of names.sort()) files[name] = await readFile(join(base, name));
  await mkdir(join(root, 'dist'), { recursive: true });
  // A fixed date makes equal builds give equal bytes.
  await writeFile(join(root, 'dist', 'tabduct-extension.zip'), zipSync(files, { mtime: new Date(2000, 0) }));
}
