import { ToolError } from '../../../../protocol/errors.ts';
import { DebuggerInput } from '../../browser/debugger/input.ts';
import { bannerSettled } from '../../browser/debugger/owner.ts';
import { coverWithBlankTab, type Place, placeOf } from '../../browser/wake/windows.ts';
import type { TabGuard } from '../gate/guard.ts';
import { requireDebugger, tryDebugger } from './devtools.ts';
import { userRefusal, withWindow } from './waking.ts';

const REASON = 'to send real mouse and keyboard input';

type Send = (input: DebuggerInput) => Promise<void>;

/** The debugger's input for one step. */
export interface RealInput {
  /** The step may open a window or tab, which takes the focus. */
  mayRaise: boolean;
  /** A mouse press needs waking where the tab is now. */
  pressWakes: boolean;
  /** For keys, moves and the wheel, which raise nothing. */
  send(send: Send): Promise<void>;
  /** For input that holds a mouse press. Throws WAKE_NOT_ALLOWED. */
  press(send: Send): Promise<void>;
}

/** The calls that have sent real input. */
const sending = new WeakSet<TabGuard>();

/** `asked` is the call's `trusted`. Left out, the user's setting decides, and DevTools is not asked for. */
export async function realInput(guard: TabGuard, asked?: boolean): Promise<RealInput | undefined> {
  if (!(asked ?? guard.allowances().settings.preferTrusted)) return undefined;
  const session = asked ? await requireDebugger(guard, REASON) : await tryDebugger(guard);
  if (!session) return undefined;
  const input = new DebuggerInput(session);
  const [place] = await Promise.all([placeOf(guard.chromeId), holdFileChooser(guard, input)]);
  if (place.tab.active && !place.minimized) await bannerSettled();

  const send = async (work: Send): Promise<void> => {
    await guard.tab.info();
    await guard.abortable(work(input)).catch((error: unknown) => {
      // The input has arrived and opened a dialog, which the next look at the page reports.
      if (!(error instanceof ToolError && error.code === 'DIALOG_OPEN')) throw error;
    });
  };
  return {
    mayRaise: !userRefusal(guard),
    pressWakes: pressWakes(place),
    send,
    press: (work) => withWindow(guard, (now) => withoutRaising(guard, now, () => send(work))),
  };
}

async function holdFileChooser(guard: TabGuard, input: DebuggerInput): Promise<void> {
  if (sending.has(guard)) return;
  sending.add(guard);
  guard.defer(() => void input.holdFileChooser(false).catch(() => {}));
  await guard.abortable(input.holdFileChooser(true));
}

/** Chrome raises the window, and takes the system's focus, for a press on its active tab and on no other. */
function pressRaises({ tab, focused }: Place): boolean {
  return tab.active && !focused;
}

/** In a minimized window nobody sees another tab stand in for a moment. */
function pressWakes(place: Place): boolean {
  return pressRaises(place) && !(place.minimized && place.hasTabStrip);
}

async function withoutRaising(guard: TabGuard, place: Place, press: () => Promise<void>): Promise<void> {
  const refusal = pressWakes(place) && userRefusal(guard);
  if (refusal) {
    const cause = `A real mouse press on a tab that the user can see needs waking, and ${refusal}.`;
    throw new ToolError('WAKE_NOT_ALLOWED', cause, 'Leave trusted out, or use keys.', 'not_started');
  }
  const uncover = pressRaises(place) && place.hasTabStrip ? await coverWithBlankTab(place.tab.windowId) : undefined;
  try {
    await press();
  } finally {
    await uncover?.().catch(() => {});
  }
}
