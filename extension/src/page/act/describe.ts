import { command } from '../../page-main/action/channel.ts';
import { FRAME_SELECTOR } from '../dom/frames.ts';
import { matches } from '../dom/native.ts';
import { roleOf } from '../dom/role.ts';
import { refOf } from '../refs.ts';
import { frameGeometry } from './aim.ts';
import { parseChord } from './chords.ts';
import { controlFor, factsOf } from './facts.ts';
import { resolve } from './targets.ts';
import type { Described, Question } from './types.ts';

export function describeStep({ step, target }: Question): Described {
  const element = resolve(target);
  const { point } = target;
  const [ref, hooked] = [refOf(element), command({ do: 'ping' })];
  const named = [target.ref, target.selector, target.role, target.name].some((each) => each !== undefined);
  const goesInside = step.action === 'type' || step.action === 'press' || (step.dx ?? step.dy) !== undefined;
  if (matches(element, FRAME_SELECTOR) && (!named || goesInside)) {
    const { origin, scale } = frameGeometry(element);
    const inner = point && { x: (point.x - origin.x) / scale.x, y: (point.y - origin.y) / scale.y };
    return { ref, point: inner, entersFrame: true, hooked, facts: { action: step.action } };
  }
  const control = controlFor(step.action, element, point !== undefined);
  const key = step.action === 'press' ? step.key : step.submit ? 'Enter' : undefined;
  return {
    ref,
    point,
    hooked,
    origin,
    framed: window.length > 0,
    facts: factsOf(step, control),
    chord: key === undefined ? undefined : parseChord(key),
    customList: step.action === 'select' && isDrawnList(control),
  };
}

function isDrawnList(control: Element): boolean {
  if (matches(control, 'select, input[list]')) return false;
  return (
    /^(combobox|listbox)$/.test(roleOf(control)) ||
    control.ariaHasPopup === 'listbox' ||
    control.ariaExpanded === 'true'
  );
}
