import { COMMAND_EVENT, type Command, command, type DialogAnswer } from './channel.ts';
import { hookDialogs, hookPopups, muteBeforeUnload } from './dialogs.ts';
import { restoreAll } from './patches.ts';
import { hookPointerCapture } from './pointer-capture.ts';
import { beginChain, hookTimers, tick } from './timers.ts';

// These hooks run in the page's own world, and are in place only from `arm` to `release`.
let answer: DialogAnswer = { accept: false };
let mayRaise = false;
let armed = false;

function obey(order: Command): void {
  if (order.do === 'arm') {
    ({ answer, mayRaise } = order);
    beginChain();
    if (armed) return;
    armed = true;
    hookDialogs(() => answer);
    hookPopups(() => mayRaise);
    hookPointerCapture();
    hookTimers();
  } else if (order.do === 'release') {
    armed = false;
    restoreAll();
  } else if (armed && order.do === 'tick') {
    tick(order.caused);
  } else if (armed && order.do === 'leave') {
    muteBeforeUnload();
  }
}

if (!command({ do: 'ping' })) {
  addEventListener(COMMAND_EVENT, (event) => {
    event.preventDefault();
    obey(Reflect.get(event, 'detail'));
  });
}
