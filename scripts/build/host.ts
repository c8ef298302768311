import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { build } from 'esbuild';
import { glob } from 'tinyglobby';
import { writeLicenses } from './licenses.ts';
import { root } from './paths.ts';

/** Each `src/<part>/main.ts` becomes `dist/<part>.cjs`, which needs nothing but Node. */
export async function buildHost(): Promise<void> {
  const base = join(root, 'hosts', 'node');
  const entries = await glob('*/main.ts', { cwd: join(base, 'src') });
  await rm(join(base, 'dist'), { recursive: true, force: true });
  const { metafile } = await build({
    entryPoints: entries.map((entry) => ({ in: join(base, 'src', entry), out: entry.replace('/main.ts', '') })),
    outdir: join(base, 'dist'),
    outExtension: { '.js': '.cjs' },
    bundle: true,
    metafile: true,
    platform: 'node',
    target: 'node20',
    // CommonJS starts faster than ES modules, which every `tabduct call` pays for.
    format: 'cjs',
    mainFields: ['module', 'main'],
    // Libraries hand `import.meta.url` to createRequire, which takes a path as well.
    define: { 'import.meta.dirname': '__dirname', 'import.meta.url': '__filename' },
  });
  writeLicenses(metafile, join(base, 'dist'));
}
