import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { build } from 'esbuild';
import { glob } from 'tinyglobby';
import { writeLicenses } from './licenses.ts';
import { writePages } from './pages.ts';
import { root } from './paths.ts';
import { writeLocales } from './strings.ts';
import { zipExtension } from './zip.ts';

/** Each `main.ts`, `main.tsx`, `main.css` and `main.html` under `src/<part>/` becomes `dist/<part>.*`. */
export async function buildExtension(): Promise<void> {
  const base = join(root, 'extension');
  const entries = await glob('**/main.{ts,tsx,css,html}', { cwd: join(base, 'src') });
  await rm(join(base, 'dist'), { recursive: true, force: true });
  const { metafile } = await build({
    entryPoints: entries.map((entry) => ({ in: join(base, 'src', entry), out: entry.replace(/\/main\.\w+$/, '') })),
    outdir: join(base, 'dist'),
    bundle: true,
    metafile: true,
    format: 'iife',
    target: 'chrome132',
    loader: { '.html': 'copy' },
    // The page script is sent to every frame that an agent reads.
    minify: true,
  });
  writeLicenses(metafile, join(base, 'dist'));
  await Promise.all([writePages(base), writeLocales()]);
  await zipExtension();
}
