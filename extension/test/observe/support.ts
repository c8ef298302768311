import assert from 'node:assert/strict';
import jpeg from 'jpeg-js';
import { PNG } from 'pngjs';

export const RED = [255, 0, 0];
export const GREEN = [0, 255, 0];
export const BLUE = [0, 0, 255];
export const MASK = [85, 85, 85];

const isNear = (a, b) => Math.abs(a - b) < 24;

/** A decoded screenshot, with the reply's text. */
export class Picture {
  constructor(reply) {
    assert.equal(reply.isError, false, reply.text);
    const [{ data, mimeType }] = reply.images;
    const bytes = Buffer.from(data, 'base64');
    const image = mimeType === 'image/png' ? PNG.sync.read(bytes) : jpeg.decode(bytes);
    Object.assign(this, { width: image.width, height: image.height, pixels: image.data, mimeType, text: reply.text });
  }

  is(x, y, color) {
    const { pixels } = this;
    const at = (Math.floor(y) * this.width + Math.floor(x)) * 4;
    return isNear(pixels[at], color[0]) && isNear(pixels[at + 1], color[1]) && isNear(pixels[at + 2], color[2]);
  }

  count(color) {
    let count = 0;
    for (let y = 0; y < this.height; y++) for (let x = 0; x < this.width; x++) if (this.is(x, y, color)) count++;
    return count;
  }

  /** The smallest box that holds every pixel of the colour, if there is any. */
  find(color) {
    let [left, top, right, bottom] = [this.width, this.height, -1, -1];
    for (let y = 0; y < this.height; y++) {
      for (let x = 0; x < this.width; x++) {
        if (!this.is(x, y, color)) continue;
        [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), y];
      }
    }
    if (right < 0) return undefined;
    return { left, top, width: right - left + 1, height: bottom - top + 1 };
  }

  middleOf(color) {
    const box = this.find(color);
    assert.ok(box, `The picture has no pixel of ${color}.`);
    return { x: box.left + box.width / 2, y: box.top + box.height / 2 };
  }
}

export async function shoot(tab, args = {}) {
  return new Picture(await tab.call('screenshot', args));
}

export function blocking(...block) {
  return { filter: { mode: 'block', block, allow: [], categories: {} } };
}

export function idOf(list, part) {
  const id = list
    .split('\n')
    .findLast((line) => line.includes(part))
    ?.match(/^#(\d+)/)?.[1];
  assert.ok(id, `No request has ${part}:\n${list}`);
  return Number(id);
}
