const MAX_QUOTED = 300;

/** Page text on one line, in a form that cannot end its quotes or its line. */
export function quote(text: string, maxLength: number = MAX_QUOTED): string {
  const short = text.length > maxLength ? `${text.slice(0, maxLength)}…` : text;
  return JSON.stringify(short.toWellFormed()).replace(/[\u0085\u2028\u2029]/g, ' ');
}

/** Fences page text with a mark that the page cannot guess, so that it cannot pose as Tabduct's own words. */
export function untrusted(text: string): string {
  const mark = `untrusted-page-${crypto.getRandomValues(new Uint32Array(1))[0]}`;
  return `<${mark}>\n${text}\n</${mark}>`;
}
