import { queryAllDeep } from '../dom/tree.ts';
import { aim, isShown, requireEnabled } from './aim.ts';
import { activatedBy, lineage } from './controls.ts';
import { dropAlong } from './drag.ts';
import { label, refusal } from './errors.ts';
import { fireChange } from './events.ts';
import { quote } from './quote.ts';

/** How far round an upload button its hidden file input may lie. */
const MAX_LEVELS = 3;

export interface FilePart {
  /** The file's place in the step. */
  index: number;
  name: string;
  /** Of the whole file. */
  size: number;
  type: string;
  lastModified: number;
  base64: string;
  /** Drops whatever an earlier upload left unfinished. */
  first: boolean;
}

let received: (Omit<FilePart, 'base64'> & { blobs: Blob[] })[] = [];

export function receiveFilePart({ base64, ...file }: FilePart): void {
  if (file.first) received = [];
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  received[file.index] ??= { ...file, blobs: [] };
  received[file.index]?.blobs.push(new Blob([bytes]));
}

function isFileInput(element?: Element): element is HTMLInputElement {
  return element instanceof HTMLInputElement && element.type === 'file';
}

function onlyInputIn(element: Element): HTMLInputElement | undefined {
  const inputs = queryAllDeep('input[type=file]', element);
  return inputs.length === 1 ? inputs.find(isFileInput) : undefined;
}

/** Gives the received files to the target's file input, or drops them on it. */
export async function upload(target: Element): Promise<string | undefined> {
  const transfer = new DataTransfer();
  for (const { blobs, name, size, type, lastModified } of received.splice(0)) {
    const file = new File(blobs, name, { type, lastModified });
    if (file.size !== size) throw refusal('FILE_FAILED', `${quote(name)} changed while it was read.`, 'Try again.');
    transfer.items.add(file);
  }
  const own = [activatedBy(target)].find(isFileInput) ?? onlyInputIn(target);
  if (own) return fill(own, transfer.files);
  requireEnabled(target);
  const near = lineage(target)
    .take(MAX_LEVELS)
    .map(onlyInputIn)
    .find((input) => input && !isShown(input));
  if (near && activatedBy(target)) return fill(near, transfer.files);
  const { point } = aim(target);
  // Many drop zones appear only once a drag has entered, so the files come by twice.
  if (await dropAlong([point, point], transfer)) return 'dropped';
  if (near) return fill(near, transfer.files);
  const inputs = queryAllDeep('input[type=file]').slice(0, 5).map(label);
  const next = inputs.length > 0 ? `Target a file input: ${inputs.join(', ')}.` : 'Target a file input or a drop zone.';
  throw refusal('WRONG_TARGET', `${label(target)} is no file input, and accepts no drop.`, next);
}

async function fill(input: HTMLInputElement, files: FileList): Promise<undefined> {
  requireEnabled(input);
  if (files.length > 1 && !input.multiple) {
    throw refusal('INVALID_ARGUMENT', `${label(input)} takes one file.`, 'Upload one at a time.');
  }
  const unfit = [...files].find((file) => !isAccepted(file, input.accept));
  if (unfit) {
    throw refusal(
      'INVALID_ARGUMENT',
      `${label(input)} accepts ${quote(input.accept)}, not ${quote(unfit.name)}.`,
      'Upload such a file.',
    );
  }
  input.files = files;
  await fireChange(input);
}

function isAccepted({ name, type }: File, accept: string): boolean {
  const kinds = accept
    .toLowerCase()
    .split(',')
    .map((kind) => kind.trim())
    .filter((kind) => /^\.|\//.test(kind));
  const fits = (kind: string): boolean =>
    kind.startsWith('.')
      ? name.toLowerCase().endsWith(kind)
      : kind === '*/*' || type.startsWith(kind.replace(/\*$/, ''));
  // Systems disagree on the types of all but the most common files, so only a sure mismatch counts.
  const sure = kinds.every((kind) =>
    /^\.|^(image|audio|video)\/\*$|^image\/(png|jpeg|gif)$|^application\/pdf$/.test(kind),
  );
  return kinds.length === 0 || !sure || kinds.some(fits);
}
