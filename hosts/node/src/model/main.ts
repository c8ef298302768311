import { text } from 'node:stream/consumers';
import { Command, InvalidArgumentError } from 'commander';
import { addProvider } from '../builtin/models/add.ts';
import { allModels } from '../builtin/models/list.ts';
import { modelKey, PROVIDER_IDS, PROVIDERS, parseProvider } from '../builtin/models/providers.ts';
import { type AccountForm, ModelSettings } from '../builtin/models/settings.ts';
import { modelVariables } from '../builtin/models/variables.ts';
import { NamedServers } from '../builtin/servers.ts';
import { readEnvFile } from '../chat/agents/environment.ts';
import { describeError } from '../setup/report.ts';
import { stateHome } from '../state/home.ts';
import { Problem } from '../state/problem.ts';
import { useProxy } from '../state/proxy.ts';
import { table } from '../state/table.ts';
import { readSecret } from './secret-input.ts';

const settings = new ModelSettings(stateHome(), () => modelVariables(process.env, readEnvFile(stateHome())));
const servers = new NamedServers(stateHome());

const between =
  (least: number, most: number) =>
  (written: string): number => {
    const value = Number(written);
    if (Number.isInteger(value) && value >= least && value <= most) return value;
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };

function complain(error: unknown): void {
  console.error(`tabduct: ${describeError(error)}`);
  process.exitCode = 1;
}

const program = new Command('tabduct model')
  .description("Sets up the built-in agent's providers and MCP servers.")
  .hook('preAction', () => useProxy(process.env));

program
  .command('add')
  .description('store a provider; the key is asked for, or read from standard input')
  .argument('<provider>', PROVIDER_IDS.join(', '))
  .option('--base-url <url>', "the provider's address")
  .option('--model <id>', 'a model to offer first, listed or not')
  .option('--context-size <tokens>', "the models' context", between(1024, 10_000_000))
  .option('--no-key', 'read no key')
  .action(async (name: string, { key: readsKey, ...form }: Omit<AccountForm, 'key'> & { key: boolean }) => {
    const provider = parseProvider(name);
    const { name: title, needsKey } = PROVIDERS[provider];
    const key = readsKey ? await readSecret(`${title} key${needsKey ? '' : ', or Enter for none'}: `) : undefined;
    await addProvider(settings, provider, { ...form, key });
    console.log(`Stored ${title}. The agent "builtin" can use its models.`);
  });

program
  .command('list')
  .description('list the models of every provider')
  .action(async () => {
    const accounts = settings.accounts();
    if (accounts.length === 0) return console.log('No provider is set up. Run `tabduct model add <provider>`.');
    const { models, failures } = await allModels(settings.home, accounts);
    console.log(table(models.map((model) => [modelKey(model), `${model.contextSize} tokens`])));
    failures.forEach(complain);
  });

program
  .command('remove')
  .description('forget a provider and its key')
  .argument('<provider>')
  .action((name: string) => {
    if (!settings.remove(parseProvider(name))) throw new Problem(`${name} is not stored.`, 'Nothing was removed.');
    console.log(`Removed ${name}.`);
  });

program
  .command('steps')
  .description('show or set how often the model may be asked for one message')
  .argument('[budget]', '1 to 1000', between(1, 1000))
  .action((maxSteps?: number) => {
    if (maxSteps) settings.choose({ maxSteps });
    console.log(settings.choices().maxSteps);
  });

const server = program.command('server').description('further MCP servers for the built-in agent');
server
  .command('add')
  .description('read "mcpServers" JSON from standard input')
  .action(async () => console.log(`Added ${servers.add(await text(process.stdin)).join(', ')}.`));
server
  .command('list')
  .action(() => console.log(table(servers.summaries().map(({ name, target }) => [name, target])) || 'None.'));
server
  .command('remove')
  .argument('<name>')
  .action((name: string) => servers.remove(name));

program.parseAsync().catch(complain);
