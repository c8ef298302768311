import { readFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import { extractText } from 'unpdf';

/** The file that a reply says was saved, or nothing. */
export function savedFile(text) {
  const path = /^Saved \d+ bytes to (.+)$/m.exec(text)?.[1];
  return path && readFileSync(path);
}

/** All the text in a file: for a PDF what it draws, and then its bytes, which hold its title and links. */
export async function textIn(file) {
  const raw = file.toString();
  if (!raw.startsWith('%PDF')) return raw;
  return `${(await extractText(new Uint8Array(file), { mergePages: true })).text}\n${raw}`;
}

export function hasMagenta({ data }) {
  const pixels = PNG.sync.read(Buffer.from(data, 'base64')).data;
  for (let at = 0; at < pixels.length; at += 4)
    if (pixels[at] > 200 && pixels[at + 1] < 60 && pixels[at + 2] > 200) return true;
  return false;
}
