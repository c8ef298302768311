import { imageMeta } from 'image-meta';
import type { Box } from '../../page/dom/frames.ts';
import type { Label } from '../../page/observe/labels.ts';
import { fromBase64, toBase64 } from '../base64.ts';
import { type Format, JPEG_QUALITY } from './front-tab.ts';

/** What MCP clients accept. */
export const MAX_SIDE = 2000;
const MASK_COLOR = '#555555';
const LABEL_COLOR = '#d6006f';
const LABEL_HEIGHT = 14;
/** In the picture's pixels. Covers rounding, and what scaling and JPEG smear across an edge. */
const MASK_MARGIN = 2;
/** Base64 that holds the header of any picture that Chrome encodes. */
const HEADER_CHARS = 8192;

/** All boxes are in CSS pixels of the top viewport. */
export interface Capture {
  base64: string;
  format: Format;
  /** The picture's corner, and its width. The height follows from the picture, as Chrome's banner may just be changing it. */
  from: Omit<Box, 'height'>;
}

export interface Retouch {
  crop?: Box;
  masks: (Box & { word: string })[];
  labels: Label[];
}

export interface Picture {
  base64: string;
  width: number;
  height: number;
  area: Box;
}

function paintMask(context: OffscreenCanvasRenderingContext2D, { x, y, width, height }: Box, word: string): void {
  const [left, top] = [Math.floor(x) - MASK_MARGIN, Math.floor(y) - MASK_MARGIN];
  context.fillStyle = MASK_COLOR;
  context.fillRect(left, top, Math.ceil(x + width) + MASK_MARGIN - left, Math.ceil(y + height) + MASK_MARGIN - top);
  if (height < LABEL_HEIGHT || context.measureText(word).width > width / 2 - 4) return;
  context.fillStyle = 'white';
  context.fillText(word, x + 2, y + LABEL_HEIGHT / 2);
}

function paintLabels(context: OffscreenCanvasRenderingContext2D, labels: Label[]): void {
  context.strokeStyle = LABEL_COLOR;
  for (const { x, y, width, height } of labels.map(({ box }) => box)) {
    context.strokeRect(Math.round(x) + 0.5, Math.round(y) + 0.5, Math.round(width) - 1, Math.round(height) - 1);
  }
  const tags: { left: number; right: number; top: number }[] = [];
  for (const { ref, box } of labels) {
    const width = context.measureText(ref).width + 4;
    const left = Math.max(0, Math.min(box.x, context.canvas.width - width));
    const isFree = (top: number): boolean =>
      !tags.some((tag) => left < tag.right && tag.left < left + width && Math.abs(tag.top - top) < LABEL_HEIGHT);
    // Above or below its control, a tag hides none of the control's words.
    const above = Math.max(0, box.y - LABEL_HEIGHT + 2);
    const top = [above, box.y + box.height - 2].find(isFree) ?? above;
    tags.push({ left, right: left + width, top });
    context.fillStyle = LABEL_COLOR;
    context.fillRect(left, top, width, LABEL_HEIGHT);
    context.fillStyle = 'white';
    context.fillText(ref, left + 2, top + LABEL_HEIGHT / 2 + 1);
  }
}

/** Crops, scales, masks and labels. With none of that to do, Chrome's own bytes are passed on. */
export async function develop({ base64, format, from }: Capture, { crop, masks, labels }: Retouch): Promise<Picture> {
  const { width: fullWidth = 0, height: fullHeight = 0 } = imageMeta(fromBase64(base64.slice(0, HEADER_CHARS)));
  const density = fullWidth / from.width;
  const pixel = (css: number, limit: number): number => Math.min(Math.max(Math.round(css * density), 0), limit);
  const left = crop ? pixel(crop.x - from.x, fullWidth - 1) : 0;
  const top = crop ? pixel(crop.y - from.y, fullHeight - 1) : 0;
  const across = crop ? Math.max(1, pixel(crop.x + crop.width - from.x, fullWidth) - left) : fullWidth;
  const down = crop ? Math.max(1, pixel(crop.y + crop.height - from.y, fullHeight) - top) : fullHeight;
  const area = {
    x: from.x + left / density,
    y: from.y + top / density,
    width: across / density,
    height: down / density,
  };
  const shrink = Math.min(1, MAX_SIDE / across, MAX_SIDE / down);
  const [width, height] = [Math.max(1, Math.round(across * shrink)), Math.max(1, Math.round(down * shrink))];
  if (width === fullWidth && height === fullHeight && masks.length + labels.length === 0) {
    return { base64, width, height, area };
  }

  const type = `image/${format}`;
  const bitmap = await createImageBitmap(new Blob([fromBase64(base64)], { type }));
  const context = new OffscreenCanvas(width, height).getContext('2d', { alpha: false, willReadFrequently: true });
  if (!context) throw new Error('Chrome gave no canvas to paint the screenshot on.');
  context.imageSmoothingQuality = 'medium';
  context.drawImage(bitmap, left, top, across, down, 0, 0, width, height);
  bitmap.close();
  context.font = 'bold 11px sans-serif';
  context.textBaseline = 'middle';
  const [scaleX, scaleY] = [width / area.width, height / area.height];
  const placed = (box: Box): Box => ({
    x: (box.x - area.x) * scaleX,
    y: (box.y - area.y) * scaleY,
    width: box.width * scaleX,
    height: box.height * scaleY,
  });
  for (const mask of masks) paintMask(context, placed(mask), mask.word);
  paintLabels(
    context,
    labels.map(({ ref, box }) => ({ ref, box: placed(box) })),
  );
  const blob = await context.canvas.convertToBlob({ type, quality: JPEG_QUALITY / 100 });
  return { base64: await toBase64(blob), width, height, area };
}
