import { ToolError } from '../../../../protocol/errors.ts';
import type { Step, ToolArguments } from '../../../../protocol/generated/types.ts';
import { CARD_LIFETIME_MS } from '../../consent/cards.ts';
import type { Call, TabHandle, TabTool } from '../../worker/handles.ts';
import { act } from '../act/engine.ts';
import { requireValid, targetCount } from '../act/steps.ts';
import { quote } from '../output/untrusted.ts';
import { actionOf, type GuideStep, type StepEnd, showGuideStep } from './guide-step.ts';
import { holds, Trail, type TrailEnd } from './guide-trail.ts';
import { findSpot, requireOneTarget, unlessAbsent } from './targets.ts';

type Arguments = ToolArguments['guide'];

/** How long auto-play shows a step before it takes it: about the time to read its instruction. */
const READING = { leastMs: 1200, msPerCharacter: 40, mostMs: 6000 };
const WORDS = { done: 'done by the user', next: 'passed with Next', skip: 'skipped' };

/** The step of `act` that does the same. */
function actStepOf(step: GuideStep): Step {
  const { instruction: _instruction, action: _action, ...rest } = step;
  const action = actionOf(step);
  return { action: action === 'look' ? 'hover' : action, ...rest };
}

/** Refuses what is wrong with any step before the user sees the first. */
async function check(tab: TabHandle, { steps, auto }: Arguments): Promise<void> {
  for (const [index, step] of steps.entries()) {
    requireOneTarget(step, `steps[${index}]: `);
    if (targetCount(step) === 0 && actionOf(step) !== 'look') {
      const next = 'Give "ref", "selector", or "role" with "name".';
      throw new ToolError('INVALID_ARGUMENT', `steps[${index}]: ${step.action} needs a target.`, next, 'not_started');
    }
  }
  if (auto) requireValid(steps.map((step) => (actionOf(step) === 'look' ? { action: 'scroll' } : actStepOf(step))));
  const [first, ...later] = steps;
  if (first && targetCount(first) > 0) await findSpot(tab, first);
  const top = await tab.page();
  for (const { selector } of later) if (selector) await unlessAbsent(top.ask('findSubject', { selector }));
}

class Tour {
  /** What became of each step so far. */
  readonly log: string[] = [];
  /** What the last step of auto-play changed. */
  report?: string;
  /** How many tabs auto-play had opened before its last step. */
  private popups = 0;

  constructor(
    private readonly args: Arguments,
    private readonly tab: TabHandle,
    private readonly call: Call,
    private readonly trail: Trail,
  ) {}

  /** Resolves with how it ended. */
  async walk(): Promise<string> {
    const { steps, auto, timeoutMs = CARD_LIFETIME_MS } = this.args;
    let index = 0;
    for (let step = steps[0]; step; step = steps[index]) {
      const end = await (auto ? this.play(step, index) : this.trail.show(step, timeoutMs));
      if (!end) return `The user did not finish step ${index + 1} in time, and the guide is gone.`;
      if (end === 'stop') return `The user stopped the guide at step ${index + 1}. Do not show it again unasked.`;
      if (end === 'left') return this.leftAt(index);
      if (end !== 'back') this.note(index, end === 'played' ? 'played' : WORDS[end]);
      index += end === 'back' ? -1 : 1;
    }
    return 'The guide is finished.';
  }

  private note(index: number, words: string): void {
    this.log[index] = `${index + 1} ${words}`;
    this.call.stepDone(`${index + 1} ${words}`);
  }

  private leftAt(index: number): string {
    const [tab, next] = this.args.auto
      ? ['a new tab, in which auto-play does not go on', 'Call guide on that tab']
      : ['a tab that is not shared with you', 'Ask for it with request_access, and call guide there'];
    return `The guide ended before step ${index + 1}: step ${index} opened ${tab}. ${next} for the rest.`;
  }

  private async play(step: GuideStep, index: number): Promise<TrailEnd | 'played'> {
    const { tab, call } = this;
    const readingMs = Math.min(READING.leastMs + step.instruction.length * READING.msPerCharacter, READING.mostMs);
    const show = (): Promise<StepEnd | undefined> =>
      tab.display(this.args.timeoutMs ?? readingMs, (shown, errand) => showGuideStep(shown, errand, this.args, step));
    const popups = (await tab.popups()).length;
    if (popups > this.popups && !(await holds(tab, step))) return 'left';
    this.popups = popups;
    const end = await tab.waitForUser(show);
    if (end && end !== 'next') return end;
    if (actionOf(step) === 'look') return 'played';
    // Each step has its own place in the plan, or one approval would cover a later step that is just like it.
    const placed: TabHandle = { ...tab, authorize: (request) => tab.authorize({ ...request, index }) };
    // `act` does not search the frames, as the guide did for its mark.
    const frameId = step.ref ? step.frameId : ((await unlessAbsent(findSpot(tab, step)))?.page.frameId ?? step.frameId);
    this.report = await act([actStepOf({ ...step, frameId })], {}, placed, call);
    return 'played';
  }
}

export const guide: TabTool<'guide'> = async (args, tab, call) => {
  await check(tab, args);
  if (args.activate) await tab.activate();
  const trail = new Trail(tab, args);
  const tour = new Tour(args, tab, call, trail);
  // The user goes on from step to step whether or not a caller waits. Only what the agent does needs one.
  const ending = await (args.auto ? tour.walk() : tab.waitInPage('guide', () => tour.walk()));
  const { id, title, url } = await trail.atLatest(tab, call, async (last) => ({ id: last.id, ...(await last.info()) }));
  return [
    ending,
    tour.log.length > 0 && `Steps: ${tour.log.join(', ')}.`,
    `${id} is at ${quote(title, 120)} ${quote(url)}`,
    tour.report && `The last step played:\n${tour.report}`,
  ]
    .filter(Boolean)
    .join('\n');
};
