import { attribute, hasAttribute, matches, tagOf } from './native.ts';

const words = (list: string): Set<string> => new Set(list.split(' '));

export const FIELD_TAGS = words('input select textarea');
export const FRAME_TAGS = words('embed frame iframe object');

/** Roles that take input. */
export const CONTROL_ROLES = words(
  'button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option radio searchbox slider ' +
    'spinbutton switch tab textbox treeitem',
);

/** WAI-ARIA 1.2, "Roles Supporting Name from Content", without the parts of tables. */
export const NAMED_BY_CONTENT = words(
  'button checkbox heading link menuitem menuitemcheckbox menuitemradio option radio switch tab treeitem',
);

const OTHER_ROLES = words(
  'alert alertdialog application article banner blockquote caption cell code columnheader complementary contentinfo ' +
    'definition dialog document feed figure form generic grid gridcell group heading img list listitem log main ' +
    'marquee math menu menubar meter navigation note paragraph progressbar radiogroup region row rowgroup rowheader ' +
    'scrollbar search separator status table tablist tabpanel term timer toolbar tooltip tree treegrid',
);

const SYNONYMS = new Map([
  ['image', 'img'],
  ['directory', 'list'],
  ['presentation', 'none'],
  ['none', 'none'],
  ...['doc-backlink', 'doc-biblioref', 'doc-glossref', 'doc-noteref'].map((role) => [role, 'link'] as const),
]);

/** HTML-AAM's mappings that depend on the tag alone. `iframe`, `canvas`, `video` and `audio` have no ARIA role. */
const TAG_ROLES = new Map(
  Object.entries({
    article: 'article',
    aside: 'complementary',
    audio: 'audio',
    button: 'button',
    canvas: 'canvas',
    dialog: 'dialog',
    embed: 'iframe',
    fieldset: 'group',
    form: 'form',
    frame: 'iframe',
    h1: 'heading',
    h2: 'heading',
    h3: 'heading',
    h4: 'heading',
    h5: 'heading',
    h6: 'heading',
    iframe: 'iframe',
    img: 'img',
    li: 'listitem',
    main: 'main',
    menu: 'list',
    meter: 'meter',
    nav: 'navigation',
    object: 'iframe',
    ol: 'list',
    option: 'option',
    output: 'status',
    progress: 'progressbar',
    search: 'search',
    summary: 'button',
    svg: 'img',
    table: 'table',
    td: 'cell',
    textarea: 'textbox',
    th: 'columnheader',
    tr: 'row',
    ul: 'list',
    video: 'video',
  }),
);

const INPUT_ROLES = new Map(
  Object.entries({
    button: 'button',
    checkbox: 'checkbox',
    file: 'button',
    hidden: '',
    image: 'button',
    number: 'spinbutton',
    radio: 'radio',
    range: 'slider',
    reset: 'button',
    search: 'searchbox',
    submit: 'button',
  }),
);

const IN_SECTION = ':is(article, aside, main, nav, section) *';

function inputRole(input: HTMLInputElement): string {
  const role = INPUT_ROLES.get(input.type) ?? 'textbox';
  return input.list && (role === 'textbox' || role === 'searchbox') ? 'combobox' : role;
}

function implicitRole(element: Element, tag: string): string {
  switch (tag) {
    case 'a':
    case 'area':
      return hasAttribute(element, 'href') || hasAttribute(element, 'xlink:href') ? 'link' : '';
    case 'input':
      return element instanceof HTMLInputElement ? inputRole(element) : '';
    case 'select':
      return element instanceof HTMLSelectElement && (element.multiple || element.size > 1) ? 'listbox' : 'combobox';
    case 'header':
      return matches(element, IN_SECTION) ? '' : 'banner';
    case 'footer':
      return matches(element, IN_SECTION) ? '' : 'contentinfo';
    case 'section':
      return hasAttribute(element, 'aria-label') || hasAttribute(element, 'aria-labelledby') ? 'region' : '';
    default:
      return TAG_ROLES.get(tag) ?? '';
  }
}

/** Matches at least the elements that have this role. */
export function selectorForRole(role: string): string {
  const tags = [...TAG_ROLES].flatMap(([tag, implicit]) => (implicit === role ? tag : []));
  const byState = role === 'link' ? ['a', 'area'] : ['footer', 'header', 'input', 'select'];
  return [...tags, ...byState, '[role]', '[contenteditable]'].join();
}

function explicitRole(element: Element): string | undefined {
  for (const token of attribute(element, 'role')?.toLowerCase().split(/\s+/, 10) ?? []) {
    const role = CONTROL_ROLES.has(token) || OTHER_ROLES.has(token) ? token : SYNONYMS.get(token);
    if (role) return role;
  }
  return undefined;
}

/** The element where editing starts, as opposed to what is inside it. */
export function isEditingHost(element: Element): boolean {
  const editable = attribute(element, 'contenteditable');
  return editable !== null && /^(|true|plaintext-only)$/i.test(editable);
}

/** The role of an element that is known to have neither `role` nor `contenteditable`. */
export const plainRoleOf = implicitRole;

/** Always one of a fixed set of words, and empty for an element that has no meaning of its own. */
export function roleOf(element: Element, tag: string = tagOf(element)): string {
  const implicit = implicitRole(element, tag);
  if (implicit === 'iframe') return implicit;
  const explicit = explicitRole(element);
  if (explicit && CONTROL_ROLES.has(explicit)) return explicit;
  if (!CONTROL_ROLES.has(implicit) && isEditingHost(element)) return 'textbox';
  // What takes the focus cannot be presentational (WAI-ARIA, "Presentational Roles Conflict Resolution").
  if (explicit === 'none' || explicit === 'generic') return CONTROL_ROLES.has(implicit) ? implicit : '';
  return explicit ?? implicit;
}
