import { ToolError } from '../../../../protocol/errors.ts';
import { FRAME_SELECTOR } from '../dom/frames.ts';
import { attribute, fromDocument, matches } from '../dom/native.ts';
import { isSecretField } from '../dom/secrets.ts';
import { queryAllDeep } from '../dom/tree.ts';
import { echoHolders } from '../observe/echoes.ts';
import { sourcesOf } from '../observe/media/sources.ts';
import { drawings } from '../observe/media/survey.ts';
import { liveElementOf } from '../refs.ts';

export interface PrintOrder {
  /** The name of an attribute, new for each print. */
  mark: string;
  /** The refs of the frame elements that may be printed. */
  frames: string[];
  /** Pictures from any other address are left out. Left out: none is. */
  shownMedia?: string[];
}

const FRAMES = `fencedframe, ${FRAME_SELECTOR}`;
const PICTURES = 'img, video, canvas, image, use';

const overriding = (...declarations: string[]): string =>
  `{ ${[...declarations, 'transition: none'].map((each) => `${each} !important;`).join(' ')} }`;
const BLANK = overriding('visibility: hidden', 'content-visibility: hidden');
const PLAIN = overriding(
  ...[
    'background-image',
    'border-image-source',
    'mask-image',
    'list-style-image',
    'filter',
    'fill',
    'stroke',
    'marker',
    'content',
  ].map((name) => `${name}: none`),
);
const PARTS = ['', '::before', '::after', '::marker', '::first-letter', '::first-line', '::backdrop'];

/**
 * Marks the fields, frames and pictures that may be printed, and returns the style sheet that blanks all others. So
 * one that the page adds while it is printed is blank too.
 */
export function markForPrint({ mark, frames, shownMedia }: PrintOrder): string {
  if (window === top && fromDocument('contentType') === 'application/pdf') {
    throw new ToolError('WRONG_TARGET', 'This is a PDF already.', 'Read it with get_page_content, or download it.');
  }
  const guarded = `input, textarea, ${FRAMES}${shownMedia ? `, ${PICTURES}` : ''}`;
  const shownFrames = new Set(frames.map(liveElementOf));
  const media = shownMedia && new Set(shownMedia);
  const mayDraw = (addresses: string[]): boolean => addresses.every((url) => media?.has(url) ?? true);
  const isShown = (element: Element): boolean =>
    matches(element, FRAMES) ? shownFrames.has(element) : !isSecretField(element) && mayDraw(sourcesOf(element));
  const excluded = media ? drawings(true).filter(({ addresses }) => !mayDraw(addresses)) : [];
  for (const element of queryAllDeep(guarded).filter(isShown)) element.setAttribute(mark, 'shown');
  for (const { element } of excluded) element.setAttribute(mark, 'plain');
  for (const element of echoHolders()) element.setAttribute(mark, 'blank');
  const rules = [
    `[${mark}=blank], [${mark}=blank] * ${BLANK}`,
    `:is(${guarded}):not([${mark}=shown]) ${BLANK}`,
    `${PARTS.map((part) => `[${mark}=plain]${part}`).join()} ${PLAIN}`,
  ];
  return `@media print { ${rules.join(' ')} }`;
}

/** Returns whether each stored secret that the document writes out now was blank. */
export function unmarkAfterPrint({ mark }: { mark: string }): boolean {
  const wasBlank = echoHolders().every((element) => attribute(element, mark) === 'blank');
  for (const element of queryAllDeep(`[${mark}]`)) element.removeAttribute(mark);
  return wasBlank;
}
