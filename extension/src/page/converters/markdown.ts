import TurndownService from 'turndown';

const MAX_SPAN = 50;

/** The Markdown of each cell, kept for the rule of its table. Turndown converts children first. */
const cellTexts = new WeakMap<Node, string>();

const rowsOf = (table: Element): Element[] => [...table.querySelectorAll('tr')];
const layoutTables = new WeakMap<Element, boolean>();

/** A table that only arranges the page has no columns worth keeping. */
function isLayout(table: Element | null): boolean {
  if (!table) return true;
  const layout =
    layoutTables.get(table) ??
    (/^(presentation|none)$/.test(table.getAttribute('role') ?? '') ||
      table.querySelector('table, pre, h1, h2') !== null ||
      (!table.querySelector('th') && (rowsOf(table).length < 2 || !table.querySelector('td + td'))));
  layoutTables.set(table, layout);
  return layout;
}

/** A cell that spans rows repeats its text in each. One that spans columns leaves the others empty. */
function gridOf(table: Element): string[][] {
  const rows = rowsOf(table);
  const grid: string[][] = rows.map(() => []);
  for (const [y, row] of rows.entries()) {
    let x = 0;
    for (const cell of row.querySelectorAll<HTMLTableCellElement>('td, th')) {
      while (grid[y]?.[x] !== undefined) x++;
      const width = Math.min(cell.colSpan, MAX_SPAN);
      for (const spanned of grid.slice(y, y + Math.min(cell.rowSpan || 1, MAX_SPAN))) {
        for (let column = 0; column < width; column++) spanned[x + column] = column ? '' : (cellTexts.get(cell) ?? '');
      }
    }
  }
  return grid.filter((cells) => cells.length > 0);
}

function tableOf(table: Element): string {
  const [head = [], ...body] = gridOf(table);
  const width = body.reduce((most, cells) => Math.max(most, cells.length), head.length);
  const line = (cells: string[], length: number): string =>
    `| ${Array.from({ length }, (_, x) => cells[x] ?? '').join(' | ')} |`;
  const rule = line(new Array(width).fill('---'), width);
  return [line(head, width), rule, ...body.map((cells) => line(cells, cells.length))].join('\n');
}

function codeBlock(pre: HTMLElement): string {
  const code = pre.textContent.replace(/\n+$/, '');
  const classes = [pre, pre.parentElement, pre.parentElement?.parentElement].map((each) => each?.className).join(' ');
  const language = /\b(?:language|lang|highlight-source|highlight)-([\w+#]+)/.exec(classes)?.[1] ?? '';
  const fence = '`'.repeat((code.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3));
  return `\n\n${fence}${language}\n${code}\n${fence}\n\n`;
}

const destination = (url: string): string =>
  url.replace(/[\s()<>]/g, (c) => `%${c.charCodeAt(0).toString(16).padStart(2, '0')}`);

function createConverter(): TurndownService {
  const converter = new TurndownService({
    headingStyle: 'atx',
    bulletListMarker: '-',
    emDelimiter: '*',
    hr: '---',
    br: '',
  });
  const escapeAll = converter.escape.bind(converter);
  // Neither an underscore within a word nor brackets with no address after them mean anything in Markdown.
  converter.escape = (text: string): string =>
    escapeAll(text).replace(/(?<=[\p{L}\d])\\(_)(?=[\p{L}\d])|\\(\[)|\\(\])(?![(:])/gu, '$1$2$3');
  converter.addRule('code', { filter: 'pre', replacement: (_content, pre) => codeBlock(pre) });
  converter.addRule('struck', { filter: ['del', 's'], replacement: (content) => `~~${content}~~` });
  converter.addRule('link', {
    filter: 'a',
    replacement: (content, link) => {
      const href = link.getAttribute('href');
      const text = content.trim().replace(/\s*\n\s*(#+ )?/g, ' ');
      const [, heading = '', label] = /^(#+ )?(.*)$/s.exec(text) ?? [];
      if (!href || !label) return content;
      const gap = content.includes('\n') ? '\n\n' : '';
      return `${gap}${heading}[${label}](${destination(href)})${gap}`;
    },
  });
  converter.addRule('image', {
    filter: 'img',
    replacement: (_content, image) => {
      const alt = image.getAttribute('alt');
      return alt ? `![${escapeAll(alt)}](${destination(image.getAttribute('src') ?? '')})` : '';
    },
  });
  converter.addRule('item', {
    filter: 'li',
    replacement: (content, item) => {
      const list = item.parentElement;
      const mark = list instanceof HTMLOListElement ? `${list.start + [...list.children].indexOf(item)}. ` : '- ';
      return `${mark}${content.trim().replace(/\n(?=.)/g, `\n${' '.repeat(mark.length)}`)}\n`;
    },
  });
  converter.addRule('cell', {
    filter: ['td', 'th'],
    replacement: (content, cell) => {
      if (isLayout(cell.closest('table'))) return content.includes('\n') ? `\n\n${content}\n\n` : ` ${content} `;
      cellTexts.set(
        cell,
        content
          .trim()
          .replace(/\s*\n\s*/g, ' ')
          .replaceAll('|', '\\|'),
      );
      return '';
    },
  });
  converter.addRule('table', {
    filter: 'table',
    replacement: (content, table) => `\n\n${content.trim()}\n\n${isLayout(table) ? '' : `${tableOf(table)}\n\n`}`,
  });
  return converter;
}

let converter: TurndownService | undefined;

/** `copy` is what `CopySink` made, or part of it. */
export function toMarkdown(copy: HTMLElement): string {
  converter ??= createConverter();
  return converter.turndown(copy);
}
