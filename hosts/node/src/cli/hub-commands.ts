import { type Command, InvalidArgumentError } from 'commander';

interface Format {
  json?: boolean;
}

const JSON_OPTION = ['--json', 'print JSON'] as const;

/** The code behind each command loads when it runs, so that it costs `tabduct call` nothing. */
const load = (): Promise<typeof import('../state/reports.ts')> => import('../state/reports.ts');

export function addHubCommands(program: Command): void {
  addTokenCommands(program.command('token').description("print the default token, or manage agents' tokens"));

  program
    .command('instances')
    .description('list the connected browsers')
    .option(...JSON_OPTION)
    .action(async ({ json }: Format) => (await load()).printInstances(json));

  const hub = program.command('hub').description('show, start, stop or restart the hub');
  hub
    .command('status', { isDefault: true })
    .description('show the hub; exits with 1 when none runs')
    .allowExcessArguments(false)
    .option(...JSON_OPTION)
    .action(async ({ json }: Format) => (await load()).printHub(json));
  hub
    .command('start')
    .description('start the hub in the background; with no browser or client it ends after 10 minutes')
    .action(async () => (await load()).startHub());
  hub
    .command('stop')
    .description('end the hub; a browser that is started launches a new one')
    .action(async () => (await load()).endHub());
  hub
    .command('restart')
    .description('replace the hub; shares stay')
    .action(async () => (await load()).restartHub());

  program
    .command('audit')
    .description('print the latest grants, calls, decisions and revocations')
    .option('-n, --lines <count>', 'how many events; 0 prints all', parseCount, 50)
    .option('--agent <name>', "only this agent's events")
    .option('--site <site>', 'only events whose site contains this')
    .option('--json', 'print JSON lines')
    .action(async (options) => (await import('../state/audit-report.ts')).printAudit(options));
}

function addTokenCommands(token: Command): void {
  token
    .command('show [name]', { isDefault: true })
    .description('print a token; without a name, the default one')
    .action(async (name?: string) => console.log((await (await load()).tokens().get(name)).secret));
  token
    .command('create <name>')
    .description('make and print a token for one more agent')
    .action(async (name: string) => console.log((await (await load()).tokens().create(name)).secret));
  token
    .command('list')
    .description('list the tokens, without their secrets')
    .option(...JSON_OPTION)
    .action(async ({ json }: Format) => (await load()).printTokens(json));
  token
    .command('rotate [name]')
    .description('replace and print a token; the agent keeps its shares')
    .action(async (name?: string) => console.log((await (await load()).tokens().rotate(name)).secret));
  token
    .command('revoke <name>')
    .description("delete a token, which ends the agent's calls and its access")
    .action(async (name: string) => {
      await (await load()).tokens().revoke(name);
      console.log(`Revoked ${name}.`);
    });
}

function parseCount(text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number.');
}
