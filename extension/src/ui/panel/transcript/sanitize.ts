import DOMPurify, { type Config } from 'dompurify';
import { Marked, type Token, type Tokens } from 'marked';

const marked = new Marked({
  breaks: true,
  // An agent's HTML is text like any other, but for the <br> that a table cell needs for a second line.
  tokenizer: {
    html: () => undefined,
    tag(source): Tokens.Tag | undefined {
      const [raw] = /^<br ?\/?>/.exec(source) ?? [];
      return raw ? { type: 'html', raw, text: raw, inLink: false, inRawBlock: false, block: false } : undefined;
    },
  },
  renderer: {
    // Loading an image would send its address, and whatever a page talked the agent into putting there.
    image({ href, text, raw }): string {
      const label = text || href;
      return this.link({ type: 'link', raw, href, text: label, tokens: [{ type: 'text', raw: label, text: label }] });
    },
    checkbox: ({ checked }): string => (checked ? '☑ ' : '☐ '),
    // An answer's headings come at any level, and must not break the outline of the panel.
    heading({ tokens }): string {
      return `<h2>${this.parser.parseInline(tokens)}</h2>`;
    },
  },
});

/** No tag or attribute here can load anything, run anything, take input or borrow a style of the panel. */
const ALLOWED = {
  ALLOWED_TAGS: 'a blockquote br code del em h2 hr li ol p pre strong table tbody td th thead tr ul'.split(' '),
  ALLOWED_ATTR: ['href', 'start', 'align'],
  ADD_URI_SAFE_ATTR: ['start', 'align'],
  ALLOWED_URI_REGEXP: /^(?:https?:\/\/|mailto:)/i,
  ALLOW_DATA_ATTR: false,
  ALLOW_ARIA_ATTR: false,
  RETURN_DOM_FRAGMENT: true,
} satisfies Config;

/** A link opens a tab that knows nothing of the panel, and names its real site when its text does not. */
function disarm(link: HTMLAnchorElement): void {
  const url = URL.parse(link.getAttribute('href') ?? '');
  if (!url) {
    link.replaceWith(...link.childNodes);
    return;
  }
  Object.assign(link, { target: '_blank', rel: 'noopener noreferrer', title: url.href });
  const site = url.host || url.pathname;
  const text = link.textContent.replace(/^https?:\/\//, '');
  if (text !== site && !text.startsWith(`${site}/`)) link.dataset.site = site;
}

/** The blocks of a text. One that the parser cannot take, such as thousands of nested quotes, is shown as it is. */
export function blocksOf(text: string): Token[] {
  try {
    return marked.lexer(text).filter(({ type }) => type !== 'space' && type !== 'def');
  } catch {
    return [{ type: 'code', raw: text, text }];
  }
}

export function sanitized(blocks: Token[]): DocumentFragment {
  const fragment = DOMPurify.sanitize(marked.parser(blocks), ALLOWED) ?? new DocumentFragment();
  fragment.querySelectorAll('a').forEach(disarm);
  return fragment;
}

/** What the answer reads as, without its marks. */
export function plainText(markdown: string): string {
  const box = Object.assign(document.createElement('div'), { className: 'unseen' });
  box.append(sanitized(blocksOf(markdown)));
  // biome-ignore lint/performance/useDomNodeTextContent: only a layout gives the line breaks, and the tabs of a table.
  const text = document.body.appendChild(box).innerText;
  box.remove();
  return text.trim();
}
