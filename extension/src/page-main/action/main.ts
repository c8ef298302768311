import { beginChain, hookRequests, hookTimers, tick } from './aftermath.ts';
import { COMMAND_EVENT, type Command, command, type DialogAnswer, type DialogReport, report } from './channel.ts';
import { hookDialogs, hookPopups, muteBeforeUnload } from './dialogs.ts';
import { takeHandover } from './handover.ts';
import { restoreAll } from './patches.ts';
import { hookPointerCapture } from './pointer-capture.ts';

// These hooks run in the page's own world, and are in place only from `arm` to `release`.
let answer: DialogAnswer = { accept: false };
let mayRaise = false;
let armed = false;
/** Answered while the document loaded, before anyone listened. */
const earlyDialogs: DialogReport[] = [];

function obey(order: Command): void {
  if (order.do === 'arm') {
    ({ answer, mayRaise } = order);
    beginChain();
    for (const dialog of earlyDialogs.splice(0)) report(dialog);
    if (armed) return;
    restoreAll();
    armed = true;
    hookDialogs(() => answer, report);
    hookPopups(() => mayRaise);
    hookPointerCapture();
    hookRequests();
    hookTimers();
  } else if (order.do === 'release') {
    armed = false;
    restoreAll();
  } else if (armed && order.do === 'tick') {
    tick(order.caused);
  } else if (armed && order.do === 'follow') {
    location.href = order.url;
  } else if (armed && order.do === 'leave') {
    muteBeforeUnload();
  }
}

function answerWhileLoading(handed: DialogAnswer): void {
  hookDialogs(
    () => handed,
    (dialog) => earlyDialogs.push(dialog),
  );
  addEventListener('pageshow', () => armed || restoreAll(), { once: true });
}

if (!command({ do: 'ping' })) {
  const handed = takeHandover();
  if (handed && document.readyState !== 'complete') answerWhileLoading(handed);
  addEventListener(COMMAND_EVENT, (event) => {
    event.preventDefault();
    obey(Reflect.get(event, 'detail'));
  });
}
