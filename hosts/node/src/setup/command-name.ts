import { launcherPath, shellQuote } from './launcher.ts';
import { findOnPath, type Machine } from './machine.ts';

/** npm puts node_modules/.bin on PATH only while it runs a script. */
export const isOnPath = (machine: Machine): boolean =>
  findOnPath('tabduct', machine)?.includes('node_modules') === false;

/** What the user types to run Tabduct. After `npx` or from a checkout it is not on their PATH, but the launcher is there. */
export function commandName(home: string, machine: Machine): string {
  if (isOnPath(machine)) return 'tabduct';
  const launcher = launcherPath(home, 'tabduct', machine.system);
  if (/^[\w./\\:-]+$/.test(launcher)) return launcher;
  return machine.system === 'windows' ? `cmd /c "${launcher}"` : shellQuote(launcher);
}

/** Under `npm run doctor`, rewrites the commands in a fix to ones that work in the checkout. */
export function spellCommands(text: string, machine: Machine): string {
  if (machine.env.npm_lifecycle_event !== 'doctor' || isOnPath(machine)) return text;
  return text
    .replace(/`tabduct (register|doctor)`/g, '`npm run $1`')
    .replace(/`tabduct (register|doctor) /g, '`npm run $1 -- ')
    .replaceAll('`tabduct ', '`node hosts/node/bin/tabduct.js ');
}
