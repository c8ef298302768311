import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Metafile } from 'esbuild';

/** Writes LICENSES.txt beside a build's bundles: the libraries in them may be passed on only with their notices. */
export function writeLicenses({ inputs }: Metafile, outdir: string): void {
  // esbuild also lists the files that a package leaves out of browser builds.
  const bundled = Object.keys(inputs).filter((path) => !path.startsWith('(disabled):'));
  const packages = bundled.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []);
  const notices = [...new Set(packages)].map((dir) => noticeOf(resolve(dir)));
  writeFileSync(join(outdir, 'LICENSES.txt'), [...new Set(notices)].sort().join(`\n${'-'.repeat(80)}\n\n`));
}

function noticeOf(dir: string): string {
  const read = (file: string): string => readFileSync(join(dir, file), 'utf8');
  const { name, version, license } = JSON.parse(read('package.json'));
  const files = readdirSync(dir).filter((file) => /^(licen[cs]e|notice)(\.md|\.txt|-mit)?$/i.test(file));
  return [`${name} ${version} (${license})\n`, ...files.map(read)].join('\n');
}
