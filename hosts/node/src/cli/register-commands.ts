import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Command } from 'commander';
import { BROWSERS } from '../setup/browsers.ts';
import { register, unregister } from '../setup/register.ts';

interface Target {
  browser?: string;
  userDataDir?: string;
}

const homeDir = (): string => resolve(process.env.TABDUCT_HOME || join(homedir(), '.tabduct'));

export function addRegisterCommands(program: Command): void {
  const withTarget = (command: Command): Command =>
    command
      .option('--browser <name>', `only this browser: ${BROWSERS.map(({ id }) => id).join(', ')}`)
      .option('--user-data-dir <dir>', 'only the profile folder that the browser is started with');

  withTarget(program.command('register'))
    .description('let your browsers launch Tabduct')
    .action((target: Target) => {
      const { targets, extension } = register({ ...target, home: homeDir() });
      console.log(`Registered for ${targets.join(', ')}.

Next:
  1. Open chrome://extensions, switch on Developer mode, press Load unpacked and choose
       ${extension}
  2. Open Tabduct's popup and press Start.`);
    });

  withTarget(program.command('unregister'))
    .description('undo register; tokens and the audit log stay')
    .action((target: Target) => {
      const removed = unregister({ ...target, home: homeDir() });
      console.log(removed.map((place) => `Removed ${place}`).join('\n') || 'Nothing was registered.');
    });
}
