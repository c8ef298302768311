import { ToolError } from '../../../../protocol/errors.ts';
import type { Step } from '../../../../protocol/generated/types.ts';
import type { DialogAnswer } from '../../page/act/types.ts';
import type { Call, Permit, TabHandle } from '../../worker/handles.ts';
import { chooseByClicks } from './drawn-list.ts';
import type { Located } from './locate.ts';
import { navigate } from './navigate.ts';
import { stepInPage } from './page-step.ts';
import { answerOf, type Planned, plan, planAhead } from './plan.ts';
import { report, withProgress } from './report.ts';
import { Run, type RunOptions } from './run.ts';
import { lookUntil, probeAll, settle, settleIfStirred } from './settle.ts';
import { followsFill, goesOnInForm, requireValid } from './steps.ts';
import { waitFor } from './wait.ts';

/** Refusals that may only mean that the page has not yet caught up with the step before. */
const MAY_BE_EARLY = new Set(['TARGET_NOT_FOUND', 'NOT_VISIBLE', 'COVERED', 'DISABLED', 'AMBIGUOUS_TARGET']);

/** The one action engine: takes the steps in order, and reports what came of them. */
export async function act(steps: Step[], options: RunOptions, tab: TabHandle, call: Call): Promise<string> {
  requireValid(steps);
  const run = new Run(tab, call, options);
  const batch = new Batch(run, steps);
  for (const [index, step] of steps.entries()) {
    try {
      await batch.take(step, index);
    } catch (error) {
      throw await withProgress(
        run,
        ToolError.from(error),
        steps.length > 1 ? `Step ${index + 1} (${step.action}): ` : '',
      );
    }
  }
  return report(run, steps.at(-1));
}

class Batch {
  /** A `dialog` step answers for the step before it. If that opened no dialog, it answers for the one after. */
  private unused?: DialogAnswer;
  private usedCarried = false;
  private dialogsBefore = 0;
  /** The next step's target, as the page described it when the last step ended. */
  private foreseen?: Located;

  constructor(
    private readonly run: Run,
    private readonly steps: Step[],
  ) {}

  async take(step: Step, index: number): Promise<void> {
    const { run } = this;
    const previous = this.steps[index - 1];
    const waits = run.options.settle !== false || step.action === 'dialog' || previous?.action === 'navigate';
    if (run.permit && waits && !followsFill(step, previous) && step.action !== 'wait')
      await (goesOnInForm(step, previous) ? settleIfStirred : settle)(run);
    if (step.action === 'dialog') return this.takeDialogStep(step, index);
    if (previous) this.requireNoSurprise(index - 1);
    if (step.action === 'wait') {
      const seen = await waitFor(run.tab, run.call, step, () => probeAll(run, false));
      run.rest = undefined;
      return run.stepDone('wait', seen.replace(/\.$/, ''));
    }
    this.dialogsBefore = run.dialogs.length;
    const unsettled = run.permit !== undefined && run.rest === undefined;
    const { foreseen } = this;
    this.foreseen = undefined;
    await this.takeChange(step, index, foreseen).catch(async (error: unknown) => {
      if (!unsettled || !(error instanceof ToolError) || error.outcome !== 'not_started') throw error;
      if (!MAY_BE_EARLY.has(error.code) && !(foreseen && error.code === 'STALE_REF')) throw error;
      await settle(run);
      await this.takeChange(step, index);
    });
    this.usedCarried = this.unused !== undefined;
    this.unused = undefined;
  }

  private async takeChange(step: Step, index: number, foreseen?: Located): Promise<void> {
    const { run } = this;
    const first = await this.planSoon(step, index, foreseen);
    if (first.located?.customList)
      return chooseByClicks(run, step, first.located, (each) => this.takeChange(each, index));
    const { permit, planned } = await this.authorize(step, index, first);
    const { located } = planned;
    if (!located) return navigate(run, permit, step);
    const following = this.steps[index + 1];
    const atOnce = following && followsFill(following, step) ? following : undefined;
    const { unsent, next } = await stepInPage(run, permit, step, located, planned, atOnce);
    if (next && !next.entersFrame) this.foreseen = { ...next, page: located.page };
    if (unsent) await this.takeChange({ action: 'press', ref: located.facts.control?.ref, key: 'Enter' }, index);
  }

  /** What an earlier step reveals may come a moment after the page seemed to rest, as a menu that fades in does. */
  private async planSoon(step: Step, index: number, foreseen?: Located): Promise<Planned> {
    const { run } = this;
    const attempt = (): Promise<Planned> => plan(run.tab, step, this.answerFor(index, this.unused), foreseen);
    if (index === 0 || run.options.settle === false) return attempt();
    const isMissing = (result: unknown): boolean => result instanceof ToolError && result.code === 'TARGET_NOT_FOUND';
    const result = await lookUntil(
      run,
      () => attempt().catch(ToolError.from),
      (each) => !isMissing(each),
    );
    if (result instanceof ToolError) throw result;
    return result;
  }

  /** `fresh` is a plan that was made just now, and saves the gate's first question a round trip. */
  private async authorize(step: Step, index: number, fresh: Planned): Promise<{ permit: Permit; planned: Planned }> {
    const { run } = this;
    const answer = this.answerFor(index, this.unused);
    let planned: Planned | undefined;
    const permit = await run.tab.authorize({
      index,
      describe: async () => {
        planned = planned ? await plan(run.tab, step, answer) : fresh;
        return planned;
      },
      upcoming: () => planAhead(run.tab, this.steps, index, (later) => this.answerFor(later)),
    });
    run.beginStep(permit, answer);
    return { permit, planned: planned ?? fresh };
  }

  private statedAnswer(index: number, carried?: DialogAnswer): DialogAnswer | undefined {
    const [step, next] = [this.steps[index], this.steps[index + 1]];
    const { dialog } = this.run.options;
    const following = next?.action === 'dialog' ? answerOf(next) : undefined;
    return (step && answerOf(step)) ?? carried ?? following ?? (dialog && { accept: dialog === 'accept' });
  }

  private answerFor(index: number, carried?: DialogAnswer): DialogAnswer {
    return this.statedAnswer(index, carried) ?? { accept: false };
  }

  /** A question that nobody foresaw was answered with no, so the later steps would not meet the page that they expect. */
  private requireNoSurprise(index: number): void {
    const declined = this.run.dialogs
      .slice(this.dialogsBefore)
      .some(({ kind, accepted }) => !accepted && kind !== 'alert');
    const foreseen = [index - 1, index].some((at) => this.statedAnswer(at)) || this.run.options.dialog;
    if (!declined || foreseen) return;
    const next = 'Repeat the step before with dialog: "accept" or "dismiss", and go on from there.';
    throw new ToolError(
      'NOT_APPLIED',
      'Not run: the step before opened a dialog, which was dismissed.',
      next,
      'not_started',
    );
  }

  private async takeDialogStep(step: Step, index: number): Promise<void> {
    const { run } = this;
    const answered = run.dialogs.length > this.dialogsBefore && !this.usedCarried;
    if (index < this.steps.length - 1 && !answered) this.unused = answerOf(step);
    if (this.unused || run.dialogs.length > this.dialogsBefore) return run.stepDone('dialog');
    const none = new ToolError(
      'TARGET_NOT_FOUND',
      'No dialog opened.',
      'Read the page: it may draw a dialog of its own.',
      'not_started',
    );
    if (index > 0) throw none;
    // Only DevTools can reach a dialog that was open before the call.
    const { accept, text } = this.answerFor(index);
    const { permit } = await this.authorize(step, index, await plan(run.tab, step, { accept, text }));
    const message = await permit.answerDialog(accept, text);
    if (message === undefined) throw none;
    run.dialogs.push({ kind: 'dialog', message, accepted: accept });
    run.stepDone('dialog');
  }
}
