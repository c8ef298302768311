import { highlightedCode } from '../dom/code.ts';
import { attribute } from '../dom/native.ts';
import { FIELD_TAGS, FRAME_TAGS } from '../dom/role.ts';
import { isSecretField } from '../dom/secrets.ts';
import { type Ink, isInked, isUsable, type Sight, sightAt, sightOf } from '../dom/sight.ts';
import { eachChunk, flatten, keepsSpaces, tidy } from '../dom/text.ts';
import { parentOf, timeLimit, type Visitor, walk } from '../dom/tree.ts';

/** Takes what a person can read, in order. */
export interface Sink {
  /** True once it wants no more. */
  readonly full: boolean;
  open(element: Element, tag: string, display: string): void;
  close(): void;
  /** `asWritten` text keeps its spaces. Other text has single ones, possibly at either end. */
  text(text: string, asWritten: boolean): void;
  frame(element: Element): void;
}

interface Level extends Ink {
  outer: Level | undefined;
  sight: Sight;
  asWritten: boolean | undefined;
}

/** A form field as a word in a text. */
function fieldText(field: Element): string {
  if (field instanceof HTMLSelectElement) return [...field.selectedOptions].map(({ label }) => label).join(', ');
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) return '';
  if (isSecretField(field)) return field.value ? 'secret filled' : 'secret empty';
  if (!(field instanceof HTMLInputElement)) return field.value;
  if (field.type === 'checkbox' || field.type === 'radio') return field.checked ? 'x' : ' ';
  if (field.type === 'file') return [...(field.files ?? [])].map(({ name }) => name).join(', ');
  return field.type === 'image' ? (attribute(field, 'alt') ?? '') : field.value;
}

function spaced(text: string): string {
  if (text === ' ') return text;
  const words = flatten(text);
  if (!words) return /\s/.test(text) ? ' ' : '';
  return (/^\s/.test(text) ? ' ' : '') + words + (/\s/.test(text.at(-1) ?? '') ? ' ' : '');
}

/** Feeds `sink` with what is drawn under `root`. Returns whether it got to the end. */
export function readInto(sink: Sink, root: Element): boolean {
  const around = sightAt(parentOf(root));
  let level: Level | undefined;
  const isLate = timeLimit();
  const feed = (parent: Level, text: string): boolean => {
    if (/[\n\t]| {2}/.test(text)) parent.asWritten ??= keepsSpaces(parent.style);
    if (sink.full) visitor.done = true;
    else sink.text(parent.asWritten ? tidy(text) : spaced(text), parent.asWritten === true);
    return !visitor.done;
  };
  const visitor: Visitor = {
    enter(element, tag) {
      if (sink.full || isLate()) visitor.done = true;
      const style = getComputedStyle(element);
      const { display } = style;
      const parent = level?.sight ?? around;
      const sight = sightOf(element, tag, style, display, parent);
      if (sight === 'gone' || visitor.done) return false;
      if (FRAME_TAGS.has(tag) || FIELD_TAGS.has(tag)) {
        if (!isUsable(element, tag, sight, parent)) return false;
        const value = tidy(fieldText(element));
        if (FRAME_TAGS.has(tag)) sink.frame(element);
        else if (value) sink.text(` [${value}] `, value.includes('\n'));
        return false;
      }
      // What is not drawn still parts its neighbours, but is no picture or link.
      sink.open(element, sight === 'shown' ? tag : 'span', display);
      level = {
        element,
        tag,
        style,
        display,
        sight,
        outer: level,
        pushes: undefined,
        drawsText: undefined,
        asWritten: undefined,
      };
      const code = sight === 'shown' ? highlightedCode(element, tag) : undefined;
      if (code === undefined) return true;
      feed(level, code);
      visitor.leave?.(element);
      return false;
    },
    leave() {
      sink.close();
      level = level?.outer;
    },
    text(node) {
      const parent = level;
      if (parent?.sight === 'shown') eachChunk(node, (chunk) => !isInked(parent, node, chunk) || feed(parent, chunk));
    },
  };
  walk(root, visitor);
  return !visitor.done;
}
