import { labelsOf } from '../dom/labels.ts';
import type { PageCall } from '../messages.ts';
import { boxOf, boxWithContents, overlaps } from '../observe/boxes.ts';
import { kit } from './borrowed.ts';
import { draw, element, lingerAfter, putInView, standing } from './layer.ts';
import { agentName, button, panel, quotation, t } from './words.ts';

const GAP = 16;
/** A label that is further from its control, as one for screen readers is, need not stay in view. */
const LABEL_REACH = 200;

export type Choice = 'next' | 'back' | 'skip' | 'stop';

export interface GuidePanel {
  agent: string;
  number: number;
  count: number;
  instruction: string;
  /** The element that the panel stands beside. */
  near?: string;
  /** The step's element is not in the page. */
  missing: boolean;
  /** The agent takes the step itself. */
  auto: boolean;
  mayGoBack: boolean;
}

/** Whoever went on by keyboard finds the focus on the next step's panel. */
let hadFocus = false;

function labelsNear(target: Element): Element[] {
  const { x, y, width, height } = boxOf(target);
  const near = {
    x: x - LABEL_REACH,
    y: y - LABEL_REACH,
    width: width + 2 * LABEL_REACH,
    height: height + 2 * LABEL_REACH,
  };
  return labelsOf(target).filter((label) => overlaps(near, boxOf(label)));
}

/** Beside the element and its labels where there is room, since a field's list of suggestions opens below it. */
function placeBeside(node: HTMLElement, target: Element | undefined, labels: Element[]): void {
  const [width, height] = [node.offsetWidth + GAP, node.offsetHeight + GAP];
  const { x, y, ...size } = target
    ? boxWithContents(target, labels)
    : { x: 0, y: 0, width: innerWidth, height: innerHeight };
  const [right, bottom] = [x + size.width, y + size.height];
  const places: [fits: boolean, x: number, y: number][] = [
    [right + width + GAP < innerWidth, right + GAP, y - GAP],
    [y > height + GAP, x, y - height - GAP / 2],
    [bottom + height < innerHeight, x, bottom + GAP],
    [x > width + GAP, x - width - GAP / 2, y - GAP],
  ];
  const [, left = innerWidth, top = innerHeight] = places.find(([fits]) => fits) ?? [];
  putInView(node, left, top, GAP / 2);
}

/** Shows one step's instruction, and answers with the button that the user pressed. */
export function guidePanel(step: GuidePanel, call: PageCall): Promise<Choice> {
  const target = step.near === undefined ? undefined : kit.elementOf(step.near);
  const labels = target ? labelsNear(target) : [];
  return standing(call.signal, (answer, until) => {
    const choose = (choice: Choice): void => {
      hadFocus = node.matches(':focus-within');
      answer(choice);
    };
    const back = button(t('showBack'), () => choose('back'));
    const next = button(t('showNext'), () => choose('next'));
    next.className = 'main';
    back.disabled = !step.mayGoBack;
    const from = t('showGuideFrom', agentName(step.agent));
    const instruction = element('p', '', quotation(step.instruction));
    instruction.role = 'alert';
    const notes = [step.missing && t('showMissing'), step.auto && t('showAuto'), t('showAgentWords')];
    const [stop, skip] = [button(t('showStop'), () => choose('stop')), button(t('showSkip'), () => choose('skip'))];
    const node = panel(
      from,
      element('div', 'from', element('span', '', from), element('span', '', t('showStep', step.number, step.count))),
      instruction,
      element('p', 'note', notes.filter(Boolean).join(' ')),
      element('div', 'buttons', stop, back, skip, next),
    );
    node.addEventListener('keydown', ({ isTrusted, key }) => isTrusted && key === 'Escape' && choose('stop'));
    lingerAfter(node, until);
    // Nor does it move from under the pointer.
    draw([node], () => node.matches(':hover') || placeBeside(node, target, labels), until);
    if (hadFocus) next.focus({ preventScroll: true });
    hadFocus = false;
  });
}
