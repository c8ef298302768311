import { ToolError } from '../../../../protocol/errors.ts';
import type { Step } from '../../../../protocol/generated/types.ts';
import type { StepFacts } from '../../consent/step.ts';
import type { DialogAnswer } from '../../page/act/types.ts';
import type { DescribedStep, TabHandle } from '../../worker/handles.ts';
import { type LocalFile, statFiles } from './files.ts';
import { type Located, locate } from './locate.ts';
import { namedTarget, targetCount } from './steps.ts';

/** A step with everything that it refers to resolved. */
export interface Planned extends DescribedStep {
  located?: Located;
  to?: Located;
  files?: LocalFile[];
}

export function answerOf({ action, dialog, text }: Step): DialogAnswer | undefined {
  if (action === 'dialog') return { accept: dialog !== 'dismiss', text };
  return dialog && { accept: dialog === 'accept', text: action === 'click' ? text : undefined };
}

/** The facts that follow from the step's arguments alone. */
function givenFacts(step: Step, answer: DialogAnswer): StepFacts {
  const { action, text, values, history, url, submit, count, button, modifiers, checked, clear } = step;
  return {
    action,
    target: namedTarget(step),
    text: history ?? (action === 'select' ? (text ?? values?.join(', ')) : (text ?? answer.text)),
    submit,
    count,
    button,
    modifiers,
    checked,
    clear,
    destination: action === 'navigate' ? url : undefined,
    acceptsDialog: (answer.accept && action !== 'wait') || undefined,
  };
}

/** `known` is what the page said of the target a moment ago. */
export async function plan(tab: TabHandle, step: Step, answer: DialogAnswer, known?: Located): Promise<Planned> {
  const given = givenFacts(step, answer);
  if (step.action === 'navigate' || step.action === 'wait' || step.action === 'dialog') return { facts: given };
  const located = known ?? (await locate(tab, step));
  const to = step.to && (await locate(tab, { action: 'hover', frameId: located.page.frameId, ...step.to }));
  if (to && to.page.documentId !== located.page.documentId && (to.origin !== located.origin || to.origin === 'null')) {
    const cause = 'A drag cannot end in a frame of another origin.';
    throw new ToolError('WRONG_TARGET', cause, 'Drop it within its own frame.', 'not_started');
  }
  const files = step.action === 'upload' ? await statFiles(tab, step.values ?? []) : undefined;
  const facts: StepFacts = {
    ...given,
    ...located.facts,
    ...(to && { triggers: to.facts.control }),
    files: files?.map(({ mimeType: _, ...file }) => file),
  };
  await tab.checkSecrets(located.page, facts);
  return { facts, page: located.page, located, to, files };
}

/** What a card shows of the steps after `steps[index]`. One whose target is not there yet shows as it was given. */
export async function planAhead(
  tab: TabHandle,
  steps: Step[],
  index: number,
  answerFor: (index: number) => DialogAnswer,
): Promise<DescribedStep[]> {
  const planned: DescribedStep[] = [];
  let [last, leaves] = [steps[index], steps[index]?.action === 'navigate'];
  for (const [offset, given] of steps.slice(index + 1).entries()) {
    const answer = answerFor(index + 1 + offset);
    const unresolved = { facts: { ...givenFacts(given, answer), key: given.key } };
    const usesFocus = (given.action === 'press' || given.action === 'type') && targetCount(given) === 0;
    // The focus will be in the field that was typed into last. After any other step it cannot be foreseen.
    const field = usesFocus && last?.action === 'type' ? last : undefined;
    const { ref, selector, role, name, frameId } = field ?? given;
    const step = { ...given, ref, selector, role, name, frameId };
    planned.push(leaves || (usesFocus && !field) ? unresolved : await plan(tab, step, answer).catch(() => unresolved));
    leaves ||= given.action === 'navigate';
    if (given.action !== 'wait') last = step;
  }
  return planned;
}
