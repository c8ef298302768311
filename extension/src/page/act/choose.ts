import type { Step } from '../../../../protocol/generated/types.ts';
import { aim, isTuckedAway, requireEnabled } from './aim.ts';
import { isToggle } from './controls.ts';
import { label, notApplied, refusal } from './errors.ts';
import { fireChange, nextTask, soon } from './events.ts';
import { moveFocus } from './focus.ts';
import { quote } from './quote.ts';
import { matchingText } from './targets.ts';

const MAX_LISTED = 20;
/** A control that waits for its server before it shows the new state gets about half a second. */
const READ_BACK_FRAMES = 30;

export async function select(control: Element, { text, values }: Step): Promise<undefined> {
  if (!(control instanceof HTMLSelectElement)) {
    throw refusal(
      'WRONG_TARGET',
      `${label(control)} is not a list to select from.`,
      control.matches('input[list]') ? 'Type the value.' : 'Click it, then click the option.',
    );
  }
  const wanted = (values ?? [text ?? '']).map((each) => optionNamed(control, each));
  if (wanted.length !== 1 && !control.multiple) {
    throw refusal('INVALID_ARGUMENT', `${label(control)} takes exactly one option.`, 'Name it as text.');
  }
  return choose(control, wanted);
}

export async function choose(list: HTMLSelectElement, wanted: HTMLOptionElement[]): Promise<undefined> {
  for (const each of [list, ...wanted]) requireEnabled(each);
  aim(list);
  // The widget that stands in for a hidden list may drop down when that list takes the focus.
  if (!isTuckedAway(list)) moveFocus(list);
  const chosen = (options: Iterable<HTMLOptionElement>): string =>
    JSON.stringify([...new Set(options)].sort((a, b) => a.index - b.index).map(({ value, label }) => [value, label]));
  const goal = chosen(wanted);
  if (chosen(list.selectedOptions) === goal) return;
  list.selectedIndex = -1;
  for (const option of wanted) option.selected = true;
  await fireChange(list);
  await nextTask();
  if (await soon(() => !list.isConnected || chosen(list.selectedOptions) === goal, READ_BACK_FRAMES)) return;
  const held = [...list.selectedOptions].map((option) => quote(option.label)).join(', ') || 'nothing';
  throw notApplied(
    `The option was chosen, and the page set ${label(list)} back to ${held}.`,
    'Read the page: it may have acted on the choice.',
  );
}

function optionNamed(list: HTMLSelectElement, text: string): HTMLOptionElement {
  // Of two that read alike, a person could choose only the one that is enabled.
  const isOff = (option: HTMLOptionElement): number => Number(option.matches(':disabled'));
  const options = [...list.options]
    .filter((option) => !option.hidden || option.selected)
    .sort((a, b) => isOff(a) - isOff(b));
  const labelled = matchingText(options, ({ label }) => label, text);
  const found =
    labelled.find(({ label }) => label === text) ?? options.find(({ value }) => value === text) ?? labelled[0];
  if (found) return found;
  const offered = options.slice(0, MAX_LISTED).map(({ label }) => quote(label, 60));
  const more = options.length > MAX_LISTED ? ` and ${options.length - MAX_LISTED} more` : '';
  throw refusal(
    'TARGET_NOT_FOUND',
    `${label(list)} has no option ${quote(text)}. It has ${offered.join(', ') || 'none'}${more}.`,
    'Name one by its label or value.',
  );
}

function stateOf(control: Element): boolean | 'mixed' | undefined {
  if (isToggle(control)) return control.indeterminate ? 'mixed' : control.checked;
  const state = control.ariaChecked ?? control.ariaPressed;
  return state === null ? undefined : state === 'mixed' ? state : state === 'true';
}

/** Whether it takes a click to give the control that state. */
export function needsToggling(control: Element, checked: boolean): boolean {
  const state = stateOf(control);
  if (state === undefined) throw refusal('WRONG_TARGET', `${label(control)} cannot be checked.`, 'Click it instead.');
  if (state === true && !checked && control.matches('[type=radio], [role=radio]')) {
    throw refusal('WRONG_TARGET', `${label(control)} cannot be unchecked.`, 'Check another one of its group.');
  }
  return state !== checked;
}

export async function confirmToggled(control: Element, checked: boolean): Promise<undefined> {
  await nextTask();
  // A finished to-do may leave the list at once.
  if (await soon(() => !control.isConnected || stateOf(control) === checked, READ_BACK_FRAMES)) return;
  throw notApplied(`${label(control)} was clicked, and is ${checked ? 'not' : 'still'} checked.`);
}
