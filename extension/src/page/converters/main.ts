// A bundle of its own, since its libraries are a third of the page script and most documents never need them.

import { Readability } from '@mozilla/readability';
import { toMarkdown } from './markdown.ts';

/** Takes `copy` apart. */
function pickArticle(copy: Document): Node | null | undefined {
  const options = { keepClasses: true, charThreshold: 140, serializer: (node: Node): Node => node };
  return new Readability(copy, options).parse()?.content;
}

const converters = { pickArticle, toMarkdown };
export type Converters = typeof converters;

declare global {
  /** On the isolated world's global object, which the page cannot see. */
  var tabductConverters: Converters | undefined;
}

globalThis.tabductConverters = converters;
