// What the user chose from the page's context menu, for the chat.

import { focusedElement } from '../act/focus.ts';
import { matches } from '../dom/native.ts';
import { isSecretField } from '../dom/secrets.ts';
import { pageStatus } from '../dom/status.ts';
import { queryAllDeep } from '../dom/tree.ts';
import { boxOf, overlaps, viewportBox } from '../observe/boxes.ts';
import { isTainted, sourcesOf } from '../observe/media/sources.ts';
import { refOf } from '../refs.ts';

interface ImageOrder {
  source: string;
  mimeType: string;
  maxSide: number;
  /** An image from any other address is refused. Left out: none is. */
  shownMedia?: string[];
}

/** Another site's image cannot be read in the page, so of that it gives the ref. */
type ChosenImage = { data: string } | { ref: string } | 'blocked' | null;

/** Null in a secret field. */
function chosenText(_params: null): string | null {
  const field = focusedElement();
  return field && isSecretField(field) ? null : (getSelection()?.toString() ?? '');
}

function chosenImage({ source, mimeType, maxSide, shownMedia }: ImageOrder): ChosenImage {
  const copies = queryAllDeep('img')
    .filter((each) => each instanceof HTMLImageElement)
    .filter(({ currentSrc, src, naturalWidth }) => naturalWidth > 0 && [currentSrc, src].includes(source));
  const image =
    copies.find((each) => matches(each, ':hover')) ?? copies.find((each) => overlaps(boxOf(each), viewportBox()));
  if (!image) return null;
  if (shownMedia && !sourcesOf(image).every((url) => shownMedia.includes(url))) return 'blocked';
  if (isTainted(image)) return { ref: refOf(image) };
  const scale = Math.min(1, maxSide / Math.max(image.naturalWidth, image.naturalHeight));
  const [width, height] = [Math.ceil(image.naturalWidth * scale), Math.ceil(image.naturalHeight * scale)];
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  canvas.getContext('2d')?.drawImage(image, 0, 0, width, height);
  return { data: canvas.toDataURL(mimeType).replace(/^[^,]*,/, '') };
}

export const menuReads = { chosenText, chosenImage, isPdf: (_params: null): boolean => pageStatus().pdf };
