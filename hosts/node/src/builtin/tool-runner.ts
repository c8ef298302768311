import type { Outcome } from './conversation.ts';
import type { ToolCall } from './models/ask.ts';
import type { Reporter } from './reporter.ts';
import type { Toolbox } from './toolbox.ts';

export const notRun = (call: ToolCall, reason: string): Outcome => ({
  call,
  text: `Not run: ${reason}`,
  isError: true,
  images: [],
});

/** Runs the calls of one reply in order, each at most once. Every call gets an outcome, as providers demand. */
export class ToolRunner {
  private readonly allowed = new Set<string>();

  constructor(
    private readonly toolbox: Toolbox,
    private readonly reporter: Reporter,
  ) {}

  isMalformed({ name, input }: ToolCall): boolean {
    return !input || !this.toolbox.get(name);
  }

  async run(calls: ToolCall[], signal: AbortSignal): Promise<Outcome[]> {
    const outcomes: Outcome[] = [];
    for (const call of calls) {
      // "Type the amount, then press Pay" must not go on to Pay when the typing failed.
      const blocked = outcomes.some(({ isError }) => isError) && !this.toolbox.get(call.name)?.readsOnly;
      if (signal.aborted) outcomes.push(notRun(call, 'the user stopped the task.'));
      else if (blocked) outcomes.push(notRun(call, 'an earlier call of this reply failed.'));
      else outcomes.push(await this.runOne(call, signal));
    }
    return outcomes;
  }

  private async runOne(call: ToolCall, signal: AbortSignal): Promise<Outcome> {
    const { name, input } = call;
    const tool = this.toolbox.get(name);
    const step = this.reporter.startStep({ title: name, kind: tool?.readsOnly ? 'read' : 'other', rawInput: input });
    const attempt = async (): Promise<Outcome> => {
      if (!tool)
        return notRun(call, `there is no such tool. Use one of ${Object.keys(this.toolbox.declared).join(', ')}.`);
      if (!input) return notRun(call, 'the arguments were not a valid JSON object. Send the call again.');
      if (!tool.isTabducts && !this.allowed.has(name)) {
        const permission = await this.reporter.askPermission(step, signal);
        if (permission === 'no') return notRun(call, 'the user did not allow it. Do not try again.');
        if (permission === 'always') this.allowed.add(name);
      }
      return { call, ...(await tool.call(input, signal)) };
    };
    const outcome = await attempt().catch(() => notRun(call, 'the user could not be asked.'));
    this.reporter.endStep(step, outcome);
    return outcome;
  }
}
