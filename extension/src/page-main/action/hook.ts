import { answerDialogs, hookDialogs } from '../dialogs.ts';
import { append, each, native, tell } from '../natives.ts';
import { Patches } from '../patches.ts';
import { beginChain, hookRequests, hookTimers, tick } from './aftermath.ts';
import {
  COMMAND_EVENT,
  type Command,
  type DialogAnswer,
  type DialogReport,
  REPORT_EVENT,
  type Report,
} from './channel.ts';
import { takeHandover } from './handover.ts';
import { hookPopups, muteBeforeUnload } from './leaving.ts';
import { hookPointerCapture } from './pointer-capture.ts';

/** In place only from `arm` to `release`. */
let armed: Patches | undefined;
/** Answered while the document loaded, before anyone listened. */
let earlyDialogs: DialogReport[] = [];

/** The answer of the step that led here. It holds until the document has loaded, or a step acts in it. */
let handed: DialogAnswer | undefined;
let ordered: DialogAnswer | undefined;

const report = (detail: Report): void => void tell(REPORT_EVENT, detail);

function arm(hasDialogHooks: boolean): Patches {
  const patches = new Patches();
  if (!hasDialogHooks) hookDialogs(patches);
  hookPopups(patches);
  hookPointerCapture(patches);
  hookRequests(patches);
  hookTimers(patches);
  return patches;
}

function obey(order: Command, hasDialogHooks: boolean): void {
  if (order.do === 'arm') {
    if (!order.looksOn) handed = undefined;
    ordered = order.answer;
    answerDialogs({ answer: handed ?? ordered, hear: report });
    beginChain();
    each(earlyDialogs, report);
    earlyDialogs = [];
    armed ??= arm(hasDialogHooks);
  } else if (order.do === 'release') {
    handed = undefined;
    answerDialogs(undefined);
    armed?.restore();
    armed = undefined;
  } else if (armed && order.do === 'tick') {
    report(tick(order.caused));
  } else if (armed && order.do === 'follow') {
    location.href = order.url;
  } else if (armed && order.do === 'leave') {
    muteBeforeUnload(armed);
  }
}

function answerWhileLoading(): void {
  const answer = takeHandover();
  if (!answer || native.readyState(document) === 'complete') return;
  answerDialogs({ answer, hear: (dialog) => append(earlyDialogs, dialog) });
  handed = answer;
  native.listen(window, 'pageshow', () => {
    handed = undefined;
    answerDialogs(armed && ordered ? { answer: ordered, hear: report } : undefined);
  });
}

export function obeyCommands(hasDialogHooks: () => boolean): void {
  answerWhileLoading();
  native.listen(window, COMMAND_EVENT, (event: Event) => {
    native.cancel(event);
    obey(native.detailOf(event) as Command, hasDialogHooks());
  });
}
