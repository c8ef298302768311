import { Command } from 'commander';
import { appVersion, packageRoot } from '../setup/app.ts';
import { addRegisterCommands } from './register-commands.ts';

const program = new Command('tabduct')
  .description('Lets AI agents work in the browser tabs that you share with them.')
  .version(appVersion(packageRoot))
  .showHelpAfterError('Run `tabduct --help` for the commands.');

addRegisterCommands(program);

program.parseAsync().catch((error: unknown) => {
  console.error(`tabduct: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
});
