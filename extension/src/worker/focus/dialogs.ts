import { ToolError } from '../../../../protocol/errors.ts';
import { attachedSession, detachDebugger } from '../../browser/debugger/owner.ts';
import { forgetDialog, noticedDialog, type OpenDialog } from '../../browser/wake/dialog-notices.ts';
import { coverWithBlankTab } from '../../browser/wake/windows.ts';
import type { TabGuard } from '../gate/guard.ts';
import { switchRefusal, userRefusal, withWindow } from './waking.ts';

export async function openDialogOf(chromeId: number): Promise<OpenDialog | undefined> {
  return attachedSession(chromeId)?.dialog ?? noticedDialog(chromeId);
}

/** Answers a dialog that is open already. Resolves with its text, or with nothing when there is none. */
export async function answerDialog(guard: TabGuard, accept: boolean, promptText?: string): Promise<string | undefined> {
  const { chromeId } = guard;
  await guard.tab.info();
  const session = attachedSession(chromeId);
  const dialog = await openDialogOf(chromeId);
  if (!dialog) return undefined;
  if (session?.dialog) {
    const answer = { accept, promptText: promptText ?? session.dialog.defaultPrompt };
    await guard.abortable(session.send('Page.handleJavaScriptDialog', answer));
  } else if (accept && dialog.type !== 'alert') {
    throw cannotAnswer('Chrome lets only the user accept a dialog that opened while DevTools was not attached');
  } else {
    await dismissBySwitching(guard, dialog);
  }
  forgetDialog(chromeId);
  return dialog.message;
}

/** Chrome dismisses a tab's dialog when another tab comes to the front, unless a debugger is attached. */
function dismissBySwitching(guard: TabGuard, { type }: OpenDialog): Promise<void> {
  // The page goes on, but Chrome shows an alert again when its tab is back, and that takes the focus.
  const alertRefusal = type === 'alert' && userRefusal(guard);
  if (alertRefusal) throw cannotAnswer(`Dismissing this alert needs waking, and ${alertRefusal}`);
  return withWindow(guard, async (place) => {
    const refusal = place.hasTabStrip ? await switchRefusal(guard, place) : 'its window has no other tab';
    if (refusal) throw cannotAnswer(`Dismissing this dialog needs a switch of tabs, and ${refusal}`);
    detachDebugger(guard.chromeId);
    const uncover = await coverWithBlankTab(place.tab.windowId);
    await uncover();
  });
}

function cannotAnswer(cause: string): ToolError {
  return new ToolError('DIALOG_OPEN', `${cause}.`, 'Ask the user to answer it.', 'not_started');
}
