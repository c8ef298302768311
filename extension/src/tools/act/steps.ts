import { ToolError } from '../../../../protocol/errors.ts';
import type { Step } from '../../../../protocol/generated/types.ts';
import { quote } from '../output/untrusted.ts';

const TARGET = ['ref', 'selector', 'role', 'name', 'x', 'y', 'frameId'];
/** What each action takes besides `action`. An argument that would be ignored is refused. */
const ARGUMENTS: Record<Step['action'], string[]> = {
  click: [...TARGET, 'button', 'count', 'modifiers', 'dialog', 'text'],
  type: [...TARGET, 'text', 'clear', 'submit', 'dialog'],
  select: [...TARGET, 'text', 'values', 'dialog'],
  check: [...TARGET, 'checked', 'dialog'],
  press: [...TARGET, 'key', 'count', 'dialog'],
  hover: [...TARGET, 'dialog'],
  scroll: [...TARGET, 'dx', 'dy', 'dialog'],
  drag: [...TARGET, 'to', 'dx', 'dy', 'dialog'],
  upload: [...TARGET, 'values', 'dialog'],
  dialog: ['dialog', 'text'],
  wait: ['ref', 'selector', 'role', 'name', 'frameId', 'text', 'gone', 'url', 'timeoutMs'],
  navigate: ['url', 'history', 'dialog'],
};

type Named = Pick<Step, 'ref' | 'selector' | 'role' | 'name' | 'x' | 'y'>;

export function targetCount({ ref, selector, role, name, x, y }: Named): number {
  return [ref, selector, role ?? name, x ?? y].filter((each) => each !== undefined).length;
}

function faultOf(step: Step): string | undefined {
  const { action, to } = step;
  const has = (...names: (keyof Step)[]): boolean => names.some((name) => step[name] !== undefined);
  const stray = Object.keys(step).find((name) => name !== 'action' && !ARGUMENTS[action].includes(name));
  if (stray) return `does not take "${stray}"`;
  if (action === 'click' && has('text') && step.dialog !== 'accept')
    return 'takes "text" only as the answer to a prompt, with dialog: "accept". To target by text, use "name"';
  if (targetCount(step) > 1) return 'takes only one of "ref", "selector", "role" with "name", and "x" with "y"';
  if ([step, to ?? {}].some(({ x, y }) => (x === undefined) !== (y === undefined))) return 'needs both "x" and "y"';
  if (/^(click|select|check|hover|drag|upload)$/.test(action) && targetCount(step) === 0) {
    return 'needs a target: "ref", "selector", or a point';
  }
  if (action === 'type' && !has('text')) return 'needs "text"';
  if (action === 'press' && !has('key')) return 'needs "key"';
  if (action === 'select' && has('text') === has('values')) return 'needs either "text" or "values"';
  if (action === 'upload' && !step.values?.length) return 'needs the paths of files as "values"';
  if (action === 'drag' && (to ? targetCount(to) !== 1 : !has('dx', 'dy')))
    return 'needs one target in "to", or "dx" and "dy"';
  if (action === 'dialog' && !has('dialog', 'text')) return 'needs "dialog"';
  if (action === 'navigate' && has('url') === has('history')) return 'needs either "url" or "history"';
  if (action === 'wait' && !has('text', 'url', 'timeoutMs') && targetCount(step) === 0)
    return 'needs something to wait for';
  return undefined;
}

/** Checks the whole batch before any of it runs. */
export function requireValid(steps: Step[]): void {
  for (const [index, step] of steps.entries()) {
    const fault = faultOf(step);
    if (!fault) continue;
    const place = steps.length > 1 ? `steps[${index}]: ` : '';
    throw new ToolError(
      'INVALID_ARGUMENT',
      `${place}${step.action} ${fault}.`,
      'Correct it and call again.',
      'not_started',
    );
  }
}

/** The target as the agent named it. */
export function namedTarget({ ref, selector, role, name, x, y }: Named): string | undefined {
  if (x !== undefined) return `${x},${y}`;
  return ref ?? selector ?? ([role, name && quote(name)].filter(Boolean).join(' ') || undefined);
}

/** Filling in a field seldom changes what the next field is, so nothing is waited for between two. */
export function followsFill({ action }: Step, previous?: Step): boolean {
  return previous?.action === 'type' && !previous.submit && /^(type|select|check)$/.test(action);
}

/** The step before only set a field, and this one's element was there already. */
export function goesOnInForm({ ref }: Step, previous?: Step): boolean {
  return ref !== undefined && /^(type|select|check)$/.test(previous?.action ?? '') && !previous?.submit;
}
