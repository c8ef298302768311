// A list to select from that the page draws itself.

import { nameOf } from '../dom/name.ts';
import { attribute, matches, queryAll, referencedBy } from '../dom/native.ts';
import { roleOf } from '../dom/role.ts';
import { isSecretField } from '../dom/secrets.ts';
import { flatten } from '../dom/text.ts';
import { containsDeep, queryAllDeep, type Visitor, walk } from '../dom/tree.ts';
import { elementsNamed } from '../outline/find-targets.ts';
import { liveElementOf, refOf } from '../refs.ts';
import { isShown } from './aim.ts';
import { closest, isTextControl, lineage } from './controls.ts';
import { label, wordsOf } from './errors.ts';
import { quote } from './quote.ts';
import { matchingText } from './targets.ts';

const MAX_LISTED = 20;
const MAX_OPTIONS = 2000;
/** How far up from the control its tags and its value may be drawn. */
const MAX_WRAPPERS = 4;
const MAX_FACE_PARTS = 300;
const FIELDS = 'input:not([type=hidden], [aria-hidden=true]), select:not([aria-hidden=true]), [role=combobox]';

export interface Choice {
  /** Of the option, if it is on offer now. */
  ref?: string;
  /** `refused`: the option itself says that it is not chosen. */
  state: 'chosen' | 'refused' | 'unknown';
}

export interface DrawnList {
  label: string;
  /** `always`: the control is the list itself. */
  open: boolean | 'always';
  /** Typing filters its options. */
  searches: boolean;
  /** One for each of the names. */
  choices: Choice[];
  /** The refs of the other options that are chosen, in a list that takes several. */
  others: string[];
  /** The first options, quoted. */
  offered: string;
}

function floatsOver(control: Element, element: Element): boolean {
  const layer = lineage(element).find((each) => /absolute|fixed/.test(getComputedStyle(each).position));
  return layer !== undefined && !containsDeep(layer, control);
}

function optionsOf(control: Element): Element[] {
  const named = ['aria-controls', 'aria-owns'].flatMap((name) => referencedBy(control, name));
  const lists = roleOf(control) === 'listbox' ? [control] : named;
  const isOwn = (option: Element): boolean => lists.length === 0 || lists.some((list) => containsDeep(list, option));
  const options = queryAllDeep('[role=option]').filter(isOwn).slice(0, MAX_OPTIONS).filter(isShown);
  if (lists.length > 0) return options;
  // The control does not say which list is its own, and the page may show others.
  const near = options.filter((option) => floatsOver(control, option) || containsDeep(wrapperOf(control), option));
  return near.length > 0 || control.ariaExpanded === null ? near : options;
}

/** Some lists give roles only to a hidden copy of their options. Those that are drawn lie in a layer of their own. */
function plainOption(control: Element, name: string): Element | undefined {
  const found = matchingText(elementsNamed({ name }), wordsOf, name).filter(
    (each) => floatsOver(control, each) && !containsDeep(wrapperOf(control), each),
  );
  return found.length === 1 ? found[0] : undefined;
}

/** The whole name, or else the only one that starts with those words, as a name with a description after it does. */
function optionNamed(options: Element[], name: string): Element | undefined {
  const start = `${flatten(name).toLowerCase()} `;
  const longer = (): Element[] => options.filter((option) => nameOf(option).toLowerCase().startsWith(start));
  const [found] = matchingText(options, nameOf, name);
  return found ?? (longer().length === 1 ? longer()[0] : undefined);
}

/** The outermost element near the control that holds no other field, and is not much higher. */
function wrapperOf(control: Element): Element {
  let wrapper = control;
  for (const outer of lineage(control).drop(1).take(MAX_WRAPPERS)) {
    const holdsOther = [...queryAll(outer, `${FIELDS}, h1, h2, h3, p, table`)].some((each) => each !== control);
    if (holdsOther || matches(outer, 'body, form')) break;
    wrapper = outer;
  }
  return wrapper;
}

const searches = (control: Element): boolean =>
  isTextControl(control) && !control.readOnly && control.ariaReadOnly !== 'true';

/** What the closed control says: its value, its text, or the tags beside it. */
function faceOf(control: Element): string[] {
  const isSearching = searches(control) && control.ariaExpanded === 'true';
  const texts = isTextControl(control) && !isSecretField(control) && !isSearching ? [control.value] : [];
  let parts = 0;
  const visitor: Visitor = {
    enter(element) {
      visitor.done = ++parts > MAX_FACE_PARTS;
      return (
        element === control ||
        (element.checkVisibility() && !matches(element, 'label, [role=listbox], [role=option], [aria-live]'))
      );
    },
    text: (node) => texts.push(node.data),
  };
  if (roleOf(control) !== 'listbox') walk(isTextControl(control) ? wrapperOf(control) : control, visitor);
  return texts.flatMap((text) => [text, ...text.split(',')]).map((text) => flatten(text).toLowerCase());
}

const markOf = (option: Element): string | null | undefined => {
  const marked = closest(option, '[aria-selected], [aria-checked]');
  return marked && (attribute(marked, 'aria-checked') ?? attribute(marked, 'aria-selected'));
};

/** In a list that takes one option, `aria-selected` often marks only the one under the pointer. */
const takesSeveral = (option: Element): boolean => closest(option, '[aria-multiselectable=true]') !== undefined;

/** Nothing if the control is gone, as it may be once a choice is made. */
export function drawnList({ ref, names }: { ref: string; names: string[] }): DrawnList | null {
  const control = liveElementOf(ref);
  if (!control) return null;
  const open = roleOf(control) === 'listbox' ? 'always' : control.ariaExpanded === 'true';
  // A list need not say that it is open.
  const options = open || control.ariaExpanded === null ? optionsOf(control) : [];
  const face = faceOf(control);
  const wanted = names.map(
    (name) =>
      optionNamed(options, name) ?? (open === true && options.length === 0 ? plainOption(control, name) : undefined),
  );
  const choices = wanted.map((option, index): Choice => {
    const words = [names[index] ?? '', option ? wordsOf(option) : undefined];
    const isOnFace = words.some((each) => each && face.includes(flatten(each).toLowerCase()));
    if (!option) return { state: isOnFace ? 'chosen' : 'unknown' };
    const mark = markOf(option);
    const isChosen = mark === 'true' && (isOnFace || open === 'always' || takesSeveral(option));
    return { ref: refOf(option), state: isChosen ? 'chosen' : mark === 'false' && !isOnFace ? 'refused' : 'unknown' };
  });
  const others = options.filter((each) => !wanted.includes(each) && takesSeveral(each) && markOf(each) === 'true');
  const offered = options.slice(0, MAX_LISTED).map((option) => quote(nameOf(option), 60));
  return {
    label: label(control),
    open: open || options.length > 0,
    searches: searches(control),
    choices,
    others: others.map((option) => refOf(option)),
    offered: offered.join(', ') + (options.length > MAX_LISTED ? ` and ${options.length - MAX_LISTED} more` : ''),
  };
}
