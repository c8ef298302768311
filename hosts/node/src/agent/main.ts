import { Command } from 'commander';
import { writeLine } from '../call/output.ts';
import { AddedAgents, sameName } from '../chat/agents/added.ts';
import { findAgents } from '../chat/agents/definitions.ts';
import { envFilePath } from '../chat/agents/environment.ts';
import { describeError } from '../setup/report.ts';
import { stateHome } from '../state/home.ts';
import { Problem } from '../state/problem.ts';
import { table } from '../state/table.ts';
import { defineAgent } from './define.ts';
import { install, removeInstalls } from './install.ts';
import { DEFAULT_REGISTRY } from './registry.ts';

const home = stateHome();
const added = new AddedAgents(home);
const program = new Command('tabduct agent')
  .description('Manages the agents that chats and tasks run.')
  .showHelpAfterError('Run `tabduct agent --help` for the commands.');

program
  .command('list', { isDefault: true })
  .description('list the agents, and how to install the missing ones')
  .option('--json', 'print JSON')
  .action(async ({ json }: { json?: boolean }) => {
    const agents = (await findAgents(home)).map(({ name, title, command, hint }) => ({
      name,
      title,
      installed: !hint,
      command,
      hint,
    }));
    if (json) return console.log(JSON.stringify(agents, null, 2));
    const rows = agents.map(({ name, title, command, hint }) => [
      name,
      title,
      hint ? `missing: ${hint}` : command.join(' '),
    ]);
    console.log(`${table([['NAME', 'AGENT', 'COMMAND'], ...rows])}\n\nKeys for all agents go in ${envFilePath(home)}`);
  });

program
  .command('add')
  .description('add any program that speaks ACP on stdio')
  .usage('[options] <name> -- <command…>')
  .argument('<name>')
  .argument('<command...>', 'such as: opencode acp, or: ssh build-box opencode acp')
  .option('--title <title>', 'what the side panel calls it')
  .option('--folder <path>', 'its working folder, for chats that name none')
  .action(async (name: string, command: string[], flags: { title?: string; folder?: string }) => {
    const replaced = await added.put(defineAgent(name, command, flags));
    console.log(
      `${replaced ? 'Replaced' : 'Added'} ${name}. Choose it in the side panel, or run: tabduct task run --agent ${name} "…"`,
    );
  });

program
  .command('install')
  .description('install or update an agent from the ACP registry')
  .argument('<name>', 'a name from `tabduct agent list`, or an id in the registry')
  .option('--registry <url>', 'another registry', DEFAULT_REGISTRY)
  .action(async (name: string, { registry }: { registry: string }) => {
    const definition = await install(home, name, registry);
    console.log(`Installed ${definition.name}. Choose it in the side panel.`);
  });

program
  .command('remove')
  .description('forget an agent, and delete what `install` downloaded')
  .argument('<name>')
  .action(async (name: string) => {
    if (await added.remove(name)) {
      await removeInstalls(home, name);
      return console.log(`Removed ${name}. Its chats stay in the history.`);
    }
    const found = (await findAgents(home)).some((agent) => sameName(agent.name, name) && !agent.hint);
    throw found
      ? new Problem(
          `${name} was not added or installed with tabduct.`,
          'It is listed for as long as its program exists.',
        )
      : new Problem(`There is no agent named ${JSON.stringify(name)}.`, 'Run `tabduct agent list`.');
  });

program.parseAsync().catch((error: unknown) => {
  writeLine(process.stderr, `tabduct: ${describeError(error)}`);
  process.exitCode = 1;
});
