import { statSync } from 'node:fs';
import { type Command, InvalidArgumentError } from 'commander';
import { hubBundle, packageRoot } from '../setup/app.ts';
import { BROWSERS, sandboxedBrowsers } from '../setup/browsers.ts';
import { commandName } from '../setup/command-name.ts';
import { thisMachine } from '../setup/machine.ts';
import { register, unregister } from '../setup/register.ts';
import { readRegistration } from '../setup/registration.ts';
import { stateHome } from '../state/home.ts';
import { hubStatus, stopHub } from '../state/hub-client.ts';

interface Target {
  browser?: string;
  userDataDir?: string;
}

export function addRegisterCommands(program: Command): void {
  const withTarget = (command: Command): Command =>
    command
      .option('--browser <name>', `only this browser: ${BROWSERS.map(({ id }) => id).join(', ')}`, notEmpty)
      .option('--user-data-dir <dir>', 'only the profile folder that the browser is started with', notEmpty);

  withTarget(program.command('register'))
    .description('let your browsers launch Tabduct')
    .action(async (target: Target) => {
      const { targets, extension } = register({ ...target, home: stateHome() });
      await retireOldHub(stateHome());
      for (const name of sandboxedBrowsers(thisMachine())) {
        console.log(`Skipped ${name}: its sandbox keeps it from launching Tabduct.`);
      }
      console.log(`Registered for ${targets.join(', ')}.

Next:
  1. Open chrome://extensions, switch on Developer mode, press Load unpacked and choose
       ${extension}
  2. Open Tabduct's popup and press Start.
  3. Connect your agent:
       ${commandName(stateHome(), thisMachine())} connect`);
    });

  withTarget(program.command('unregister'))
    .description('undo register; tokens and the audit log stay')
    .action((target: Target) => {
      const removed = unregister({ ...target, home: stateHome() });
      console.log(removed.map((place) => `Removed ${place}`).join('\n') || 'Nothing was registered.');
    });
}

/** A script's unset variable must not stand for every browser. */
function notEmpty(text: string): string {
  if (text) return text;
  throw new InvalidArgumentError('Give a value, or leave the option out.');
}

/** A new build of the same version does not replace a running hub by itself, nor does a new port. Shares stay. */
async function retireOldHub(home: string): Promise<void> {
  const hub = await hubStatus(home);
  if (!hub || hub.callsInFlight > 0) return;
  const { app = packageRoot, port } = readRegistration(home) ?? {};
  if (hub.port !== port || hub.startedAt < statSync(hubBundle(app)).mtimeMs) await stopHub(home);
}
