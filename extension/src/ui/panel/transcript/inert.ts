import { marked, type Token } from 'marked';

const LINE_BREAK = /^<br ?\/?>$/;

function loadsSomething(block: Token): boolean {
  let loads = false;
  marked.walkTokens([block], ({ type, raw }) => {
    loads ||= type === 'image' || (type === 'html' && !LINE_BREAK.test(raw));
  });
  return loads;
}

const escaped = (text: string): string => text.replace(/!+\[/g, '[').replace(/<(?!br ?\/?>|https?:\/\/)/g, '&lt;');

/**
 * Markdown that loads nothing in the program that it is pasted into or opened with: as in the panel, an image becomes a
 * link, and HTML becomes text. A block without either stays as it is, so code is not touched.
 */
export function inert(markdown: string): string {
  try {
    const once = marked
      .lexer(markdown)
      .map((block) => (loadsSomething(block) ? escaped(block.raw) : block.raw))
      .join('');
    // A fence that stood inside HTML is a fence now, and may have turned the code after it into Markdown.
    return marked.lexer(once).some(loadsSomething) ? escaped(markdown) : once;
  } catch {
    // Thousands of nested quotes overflow the parser's stack.
    return escaped(markdown);
  }
}
