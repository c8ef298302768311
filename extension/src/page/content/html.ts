import { attribute, attributeNames, firstChild, isElement, isText, nextSibling, tagOf } from '../dom/native.ts';
import { FRAME_TAGS } from '../dom/role.ts';
import { HARMLESS_ATTRIBUTES, isSecretField } from '../dom/secrets.ts';
import { shadowRootOf } from '../dom/shadow.ts';
import { eachChunk, shortened } from '../dom/text.ts';
import { timeLimit } from '../dom/tree.ts';
import { type FrameSlot, type Passage, slotFor } from '../passage.ts';
import { own } from '../show/own.ts';

const VOID_TAGS = new Set('area base br col embed frame hr img input link meta source track wbr'.split(' '));
/** What these hold is code, and often holds the page's tokens. */
const EMPTIED_TAGS = new Set(['script', 'style', 'noscript']);
const MAX_ATTRIBUTE = 2000;
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

const escapeText = (text: string): string => text.replace(/[&<>]/g, (character) => ENTITIES[character] ?? '');

function attributeText(name: string, value: string): string {
  const limit = value.startsWith('data:') ? 50 : MAX_ATTRIBUTE;
  const short = shortened(value, limit);
  return ` ${name}="${short.replace(/[&<>"]/g, (character) => ENTITIES[character] ?? '')}"`;
}

/** The attributes, with a field's present state in place of the one that it started with. */
function attributesOf(element: Element, secret: boolean): string {
  const names = attributeNames(element).filter((name) => !secret || HARMLESS_ATTRIBUTES.test(name));
  const values = new Map(names.map((name) => [name, attribute(element, name) ?? '']));
  const flag = (name: string, on: boolean): unknown => (on ? values.set(name, '') : values.delete(name));
  if (secret) values.set('data-secret', 'value' in element && element.value ? 'filled' : 'empty');
  else if (element instanceof HTMLOptionElement) flag('selected', element.selected);
  else if (element instanceof HTMLInputElement) {
    if (element.type === 'checkbox' || element.type === 'radio') flag('checked', element.checked);
    else if (element.value || values.has('value')) values.set('value', element.value);
  }
  return [...values].map(([name, value]) => attributeText(name, value)).join('');
}

/** The markup of `root` as it is now, with shadow trees in their declarative form. */
export function htmlOf(root: Element, maxChars: number): Passage {
  const slots: FrameSlot[] = [];
  const isLate = timeLimit();
  /** Last first. A node brings its later siblings with it, but the root does not. */
  const pending: (Node | string | null)[] = [root];
  let text = '';
  const write = (element: Element): void => {
    const tag = tagOf(element);
    if (FRAME_TAGS.has(tag)) {
      // Any attribute may tell the address of a blocked frame. The worker ends the tag.
      text += `<${tag}`;
      slots.push(slotFor(element, text.length, 0));
      text += `</${tag}>`;
      return;
    }
    const secret = isSecretField(element);
    text += `<${tag}${attributesOf(element, secret)}>`;
    if (VOID_TAGS.has(tag)) return;
    pending.push(`</${tag}>`);
    if (secret || EMPTIED_TAGS.has(tag)) return;
    if (element instanceof HTMLTextAreaElement) text += escapeText(element.value.slice(0, maxChars + 1));
    else pending.push(firstChild(element));
    const shadow = shadowRootOf(element, tag);
    if (shadow) pending.push('</template>', firstChild(shadow), `<template shadowrootmode="${shadow.mode}">`);
  };
  while (pending.length > 0 && text.length <= maxChars && !isLate()) {
    const next = pending.pop();
    if (typeof next === 'string') text += next;
    else if (next) {
      if (next !== root) pending.push(nextSibling(next));
      if (next === own.host) continue;
      if (isElement(next)) write(next);
      else if (isText(next)) {
        eachChunk(next, (chunk) => {
          text += escapeText(chunk);
          return text.length <= maxChars;
        });
      }
    }
  }
  return { text, slots, whole: pending.length === 0 };
}
