import { setFlagsFromString } from 'node:v8';
import { messageOf } from '../../../../protocol/wire/errors.ts';
import { configuredPort, ensureHome, hubLogPath, stateHome } from '../state/home.ts';
import { hubStatus } from '../state/hub-client.ts';
import { Problem } from '../state/problem.ts';
import { Hub } from './hub.ts';
import { log } from './notices.ts';

const home = stateHome();

/** Tells the process that started this one, if it is still there. */
function report(outcome: { cause?: string; fix?: string }): Promise<unknown> {
  return new Promise((resolve) => (process.send ? process.send(outcome, resolve) : resolve(undefined)));
}

/** Resolves with false when another hub is running. */
async function start(): Promise<boolean> {
  ensureHome(home);
  if (await hubStatus(home)) return false;
  const hub = new Hub(home, configuredPort(), () => process.exit(0));
  try {
    await hub.start();
  } catch (error) {
    if (await hubStatus(home)) return false;
    throw error;
  }
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => hub.stop());
  // One bad request must not end every agent's calls.
  process.on('unhandledRejection', (error) => log(`Fault: ${error instanceof Error ? error.stack : error}`));
  return true;
}

// By default V8 lets garbage pile up to several times the live heap. Node would refuse a flag that V8 had dropped on
// its command line; here that is only a warning.
setFlagsFromString('--heap-growing-percent=50');
// An agent's calls are too few to warm the compiler up, so they would all run in the interpreter.
setFlagsFromString('--always-sparkplug');
process.title = 'tabduct-hub';
// The log may be on a full disk.
process.stderr.on('error', () => {});
start().then(
  async (serving) => {
    await report({});
    if (!serving) process.exit(0);
  },
  async (error) => {
    const cause = error instanceof Problem ? error.message : `The hub could not start: ${messageOf(error)}`;
    const fix = error instanceof Problem ? error.fix : `Read ${hubLogPath(home)}, then run \`tabduct doctor\`.`;
    log(`${cause} ${fix}`);
    await report({ cause, fix });
    process.exit(1);
  },
);
