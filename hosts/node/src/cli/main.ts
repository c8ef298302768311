import { Command } from 'commander';
import { preferredPort } from '../setup/registration.ts';
import { describeError } from '../setup/report.ts';
import { stateHome } from '../state/home.ts';
import { VERSION } from '../state/version.ts';
import { addConnectCommands } from './connect-commands.ts';
import { addDoctorCommand } from './doctor-command.ts';
import { addHubCommands } from './hub-commands.ts';
import { addRegisterCommands } from './register-commands.ts';

const program = new Command('tabduct')
  .description('Lets AI agents work in the browser tabs that you share with them.')
  .version(VERSION)
  .showHelpAfterError('Run `tabduct --help` for the commands.')
  .hook('preAction', () => {
    process.env.TABDUCT_PORT ||= String(preferredPort(stateHome()));
  });

addRegisterCommands(program);
addConnectCommands(program);
addDoctorCommand(program);
addHubCommands(program);

// bin/tabduct.js hands these to bundles of their own. They are declared here for the list of commands.
for (const [name, description] of Object.entries({
  mcp: 'serve MCP on stdio',
  call: 'call one tool from a shell or script',
  agent: 'list, add, install or remove the agents that chats run',
  task: 'run a task with one of those agents',
  model: "set up the built-in agent's providers and keys",
  trial: 'try Tabduct on a demo page, in a separate browser profile',
  conformance: 'check a host against the wire protocol',
})) {
  program.command(name).description(description).addHelpText('after', `\nRun \`tabduct ${name} --help\` for more.`);
}

program.parseAsync().catch((error: unknown) => {
  console.error(`tabduct: ${describeError(error)}`);
  process.exitCode = 1;
});
