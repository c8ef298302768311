import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, parse, resolve } from 'node:path';
import type { CallResult } from '../../../../protocol/generated/types.ts';

export interface Output {
  ok: boolean;
  /** A tool's error code, or USAGE or UNREACHABLE from the command itself. */
  code?: string;
  text: string;
  /** The paths of the files that were written. */
  images?: string[];
}

/** The first image goes to `out`, and later ones beside it with a number. */
export function saveImages({ content }: CallResult, out: string | undefined): string[] {
  return content
    .filter((part) => part.type === 'image')
    .map(({ data, mimeType }, index) => {
      const first = out ?? join(mkdtempSync(join(tmpdir(), 'tabduct-')), `image.${/\w+$/.exec(mimeType)}`);
      const { dir, name, ext } = parse(resolve(first));
      const path = join(dir, `${name}${index > 0 ? `-${index + 1}` : ''}${ext}`);
      writeFileSync(path, Buffer.from(data, 'base64'), { mode: 0o600 });
      return path;
    });
}

export function print(output: Output, asJson: boolean | undefined): void {
  if (asJson) {
    writeLine(process.stdout, JSON.stringify(output));
    return;
  }
  const lines = [output.text, ...(output.images ?? []).map((path) => `Image saved to ${path}`)];
  writeLine(output.ok ? process.stdout : process.stderr, lines.filter(Boolean).join('\n'));
}

/** Control characters are spelled out, or a page could drive the terminal. The spelling is valid in JSON too. */
export function harmless(text: string): string {
  const spell = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return text.replace(/(?![\t\n]|\r\n)\p{Cc}/gu, spell);
}

export function writeLine(stream: NodeJS.WriteStream, text: string): void {
  // A reader such as `head` may close the pipe early.
  if (stream.listenerCount('error') === 0) stream.on('error', () => {});
  stream.write(`${harmless(text)}\n`);
}
