/**
 * - `group`: has no line. What follows its first child is indented under that child.
 * - `plain`: has no line and no effect.
 */
export type Kind =
  'text' | 'control' | 'heading' | 'container' | 'media' | 'frame' | 'row' | 'cell' | 'group' | 'plain';

/** A node of the outline. */
export interface Item {
  kind: Kind;
  /** An element, or the node where a run of text starts. */
  node: Element | Text;
  role: string;
  /** For a run of text, that text. */
  name: string;
  /** Value and state, each with a space before it. Page text in it is quoted. */
  detail: string;
  /** Behind a modal dialog, or inert. */
  covered: boolean;
  children: Item[];
}

export function newItem(kind: Kind, node: Element | Text, role: string, name: string, covered: boolean): Item {
  return { kind, node, role, name, detail: '', covered, children: [] };
}

const NEEDS_ESCAPE = /[^ !#-[\]-~]/;

/** Page text in a form that cannot end its quotes or its line. */
export function quoted(text: string): string {
  return NEEDS_ESCAPE.test(text)
    ? JSON.stringify(text.toWellFormed()).replace(/[\u0085\u2028\u2029]/g, ' ')
    : `"${text}"`;
}
