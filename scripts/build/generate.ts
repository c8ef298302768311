import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Ajv, SchemaObject } from 'ajv';
import standalone from 'ajv/dist/standalone/index.js';
import { build } from 'esbuild';
import { root } from './paths.ts';

export type Schemas = Record<string, SchemaObject>;

export const schemaDir = join(root, 'protocol', 'schemas');
export const outDir = join(root, 'protocol', 'generated');
export const TYPE_OPTIONS = {
  bannerComment: '',
  format: false,
  additionalProperties: false,
  ignoreMinAndMaxItems: true,
};
const BANNER = '// Generated from protocol/schemas by `npm run build`.\n';

export const readSchema = async (name: string): Promise<SchemaObject> =>
  JSON.parse(await readFile(join(schemaDir, name), 'utf8'));

export const write = (name: string, code: string): Promise<void> => writeFile(join(outDir, name), BANNER + code);

/** Precompiled validators, followed by `tail`. ajv's output holds a `require`, which bundling resolves. */
export async function writeStandalone(
  name: string,
  ajv: Ajv,
  exported: Record<string, string>,
  tail: string,
): Promise<void> {
  await build({
    stdin: { contents: `${standalone(ajv, exported)}\n${tail}`, resolveDir: root },
    bundle: true,
    format: 'esm',
    outfile: join(outDir, name),
  });
}
