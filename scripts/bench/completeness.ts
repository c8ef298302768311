/** What a person can see of a page. It runs in the page, and shares no code with any contender. */
export const VISIBLE_PARTS = `(() => {
  const seen = (element) => element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  const texts = [];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const { data, parentElement } = walker.currentNode;
    if (data.trim() && seen(parentElement) && !parentElement.closest('textarea, select')) texts.push(data);
  }
  const controls = [...document.querySelectorAll('a[href], button, input, select, textarea')].filter(seen);
  return { texts, controls: controls.length };
})()`;

export interface VisibleParts {
  texts: string[];
  controls: number;
}

/** An outline may write a line break as `\n`, and so may the code on a page: neither counts. */
const lettersOf = (text: string): string => text.replace(/\\[nt]|[^\p{L}\p{N}]/gu, '').toLowerCase();

/** What an outline lacks: pieces of visible text, and how many fewer refs it has than the page has controls. */
export function missingFrom(outline: string, ref: RegExp, { texts, controls }: VisibleParts): string[] {
  const letters = lettersOf(outline);
  let from = 0;
  const missing = texts.filter((text) => {
    const wanted = lettersOf(text);
    // Text mostly comes in order, which keeps the search linear.
    const at = letters.indexOf(wanted, from);
    if (at >= 0 && at - from < 2000) from = at;
    return at < 0 && !letters.includes(wanted);
  });
  const refs = outline.match(new RegExp(ref, 'g'))?.length ?? 0;
  return refs < controls ? [...missing, `${controls - refs} of ${controls} controls`] : missing;
}
