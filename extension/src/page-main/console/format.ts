import { describe } from '../describe.ts';
import { MAX_LINE_CHARS } from './events.ts';

export function preview(value: unknown): string {
  return describe(value, { maxChars: MAX_LINE_CHARS, maxDepth: 4, runsPageCode: false });
}

/** The Console Standard's formatter, but that a value is never converted, which would run the page's code. */
export function format(values: unknown[]): string {
  const rest = values.slice(0, 20);
  const template = rest.shift();
  const first =
    typeof template === 'string'
      ? preview(template).replace(/%([sdifoOc])/g, (specifier, kind) => {
          if (rest.length === 0) return specifier;
          const value = rest.shift();
          if (kind === 'c') return '';
          return preview('di'.includes(kind) && typeof value === 'number' ? Math.trunc(value) : value);
        })
      : preview(template);
  return values.length === 0 ? '' : [first, ...rest.map(preview)].join(' ');
}
