import { ToolError } from '../../../../protocol/errors.ts';
import type { Step } from '../../../../protocol/generated/types.ts';
import type { Chord, Point } from '../../page/act/types.ts';
import type { GuardReport } from '../../page/focus/guard.ts';
import type { Page, Permit } from '../../worker/handles.ts';
import type { Spot } from '../act/input.ts';
import { unlessFrameFails } from '../read/frames.ts';

type RealInput = NonNullable<Awaited<ReturnType<Permit['realInput']>>>;
type Click = Pick<Step, 'button' | 'count' | 'modifiers'>;

const PRESSING_ACTIONS: Step['action'][] = ['click', 'check', 'drag'];
const CLICK_KEYS = {
  Enter: { key: 'Enter', code: 'Enter', keyCode: 13, text: '\r' },
  Space: { key: ' ', code: 'Space', keyCode: 32, text: ' ' },
};
const MODIFIER_FLAGS = [
  ['Alt', 'altKey'],
  ['Control', 'ctrlKey'],
  ['Meta', 'metaKey'],
  ['Shift', 'shiftKey'],
] as const;

/** Resolves with nothing when the step is to use page events. `asked` is the call's `trusted`. */
export async function trustedInput(permit: Permit, step: Step, asked?: boolean): Promise<TrustedSender | undefined> {
  const real = await permit.realInput(asked);
  // A mere preference is no reason to wake a tab.
  if (!real || (!asked && real.pressWakes && PRESSING_ACTIONS.includes(step.action))) return undefined;
  return new TrustedSender(permit, real, step.x !== undefined);
}

/** Sends one step's real input, and makes sure that it arrived where it was aimed. */
export class TrustedSender {
  /** For the agent, once the input is sent. */
  note?: string;

  constructor(
    private readonly permit: Permit,
    private readonly real: RealInput,
    private readonly isAimedAtPoint: boolean,
  ) {}

  get mayRaise(): boolean {
    return this.real.mayRaise;
  }

  async click(at: Spot, how: Click): Promise<void> {
    const { button = 'left', count = 1, modifiers = [] } = how;
    const isPlain = button === 'left' && count === 1 && modifiers.length === 0 && !this.isAimedAtPoint;
    const key = isPlain && this.real.pressWakes && (await this.permit.ask(at.page, 'focusForClick', { ref: at.ref }));
    if (!key) return this.pressOn(at, () => this.real.press((input) => input.click(at, how)));
    this.note = `by ${key}, as the mouse would need waking here; give x and y for the mouse`;
    const report = await this.guarded(at.page, { ref: at.ref }, () =>
      this.real.send((input) => input.press(CLICK_KEYS[key])),
    );
    if (report?.press === 'stopped') {
      const cause = `The focus left ${at.ref} before the key arrived, so the click was stopped.`;
      throw new ToolError('NOT_APPLIED', cause, 'Read the page, then try again.', 'unknown');
    }
    // A page may act on the key itself and cancel the click, so a missing click is no proof of failure.
    if (report && !report.press)
      this.note = `sent as ${key}, unverified: no click followed; give x and y for the mouse`;
  }

  drag(from: Spot, to: Point): Promise<void> {
    return this.pressOn(from, () => this.real.press((input) => input.drag(from, to)));
  }

  async hover(at: Spot): Promise<void> {
    await at.page.ask('readyForInput', { pointer: true });
    await this.real.send((input) => input.move(at));
  }

  async wheel(at: Spot, dx: number, dy: number): Promise<void> {
    await at.page.ask('readyForInput', { pointer: true });
    await this.real.send((input) => input.wheel(at, dx, dy));
    // The page learns of the scroll with its next frame.
    await unlessFrameFails(at.page.ask('awaitFrames', null));
  }

  async insertText(page: Page, text: string): Promise<void> {
    await this.guarded(page, {}, () => this.real.send((input) => input.insertText(text)));
  }

  async press(page: Page, chord: Chord): Promise<void> {
    const modifiers = MODIFIER_FLAGS.filter(([, flag]) => chord[flag]).map(([name]) => name);
    await this.guarded(page, {}, () => this.real.send((input) => input.press({ ...chord, modifiers })));
  }

  private async pressOn({ page, ref }: Spot, send: () => Promise<void>): Promise<void> {
    const report = await this.guarded(page, { ref, pointer: true }, send);
    if (report?.press === 'stopped') {
      const cause = `Something else was under the pointer when the press for ${ref} arrived, so it was stopped.`;
      throw new ToolError('COVERED', cause, 'Read the page, then try again.', 'not_started');
    }
    if (report && !report.press) {
      throw new ToolError('NOT_APPLIED', `The press was not seen to arrive at ${ref}.`, 'Read the page.', 'unknown');
    }
  }

  /** Resolves with nothing when the input took the document away. */
  private async guarded(
    page: Page,
    { ref, pointer = false }: { ref?: string; pointer?: boolean },
    send: () => Promise<void>,
  ): Promise<GuardReport | undefined> {
    const lift = (): Promise<GuardReport> => this.permit.ask(page, 'liftGuard', null);
    await this.permit.ask(page, 'guardInput', { ref, pointer });
    await send().catch(async (error: unknown) => {
      await Promise.allSettled([lift()]);
      throw error;
    });
    const report = await unlessFrameFails(lift());
    if (report?.clipboard) this.note = "the user's clipboard was kept out of it";
    return report;
  }
}
