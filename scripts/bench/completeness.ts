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
  const links = controls.filter((control) => control.matches('a:not([role=button], [role=tab])')).length;
  return { texts, links, others: controls.length - links };
})()`;

export interface VisibleParts {
  texts: string[];
  links: number;
  /** Buttons and fields. */
  others: number;
}

/** Long enough to stand for its own piece of text, and not for the name of a role or a state. */
const RUN = 12;
const OTHER_ROLES = 'button|textbox|searchbox|checkbox|radio|switch|select|combobox|listbox|slider|spinbutton|tab';

/** An outline may write a line break as `\n`, and so may the code on a page: neither counts. */
const lettersOf = (text: string): string => text.replace(/\\[nt]|[^\p{L}\p{N}]/gu, '').toLowerCase();

function runsOf(text: string): string[] {
  return lettersOf(text).match(new RegExp(`.{1,${RUN}}`, 'g')) ?? [];
}

/** The pieces of text that `output` holds less often than the page does. */
export function missingText(output: string, { texts }: VisibleParts): string[] {
  const wanted = new Map<string, number>();
  for (const run of texts.flatMap(runsOf)) wanted.set(run, (wanted.get(run) ?? 0) + 1);
  const letters = lettersOf(output);
  for (let start = 0; start < letters.length; start++) {
    for (let end = start + 1; end <= Math.min(start + RUN, letters.length); end++) {
      const run = letters.slice(start, end);
      const left = wanted.get(run);
      if (left) wanted.set(run, left - 1);
    }
  }
  return texts.filter((text) => runsOf(text).some((run) => wanted.get(run)));
}

/** The kinds of control that have fewer refs in Tabduct's outline than the page has of them. */
export function missingControls(outline: string, { links, others }: VisibleParts): string[] {
  return Object.entries({ link: links, [OTHER_ROLES]: others }).flatMap(([roles, count]) => {
    const refs = outline.match(new RegExp(String.raw`\[e\d+\] (?:${roles})\b`, 'g'))?.length ?? 0;
    return refs < count ? [`${count - refs} of ${count}: ${roles}`] : [];
  });
}

/** What Tabduct's outline lacks. Its refs, roles and link targets are not taken for the page's text. */
export function missingFrom(outline: string, parts: VisibleParts): string[] {
  const text = outline.replace(/\[e\d+\] \w+(?: ("(?:[^"\\\n]|\\.)*")(?: [^\s"|]*[/#.][^\s"|]*)?)?/g, '$1');
  return [...missingText(text, parts), ...missingControls(outline, parts)];
}
