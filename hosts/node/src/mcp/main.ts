import { Command } from 'commander';
import { preferredPort } from '../setup/registration.ts';
import { describeError } from '../setup/report.ts';
import { stateHome } from '../state/home.ts';
import { Bridge } from './bridge.ts';
import { linesOf } from './lines.ts';

/** Lets `echo … | tabduct mcp` get a quick answer, while a call that waits is cancelled soon after its client has gone. */
const DRAIN_MS = 1000;

async function serve(flags: { agent?: string; tools?: string }): Promise<void> {
  const home = stateHome();
  const write = (message: object): void => void process.stdout.write(`${JSON.stringify(message)}\n`);
  const bridge = new Bridge({
    ...flags,
    secret: flags.agent ? undefined : process.env.TABDUCT_CHAT_TOKEN,
    home,
    port: preferredPort(home),
    write,
  });
  const open = new Set<Promise<unknown>>();
  process.stdout.on('error', () => process.exit());
  for await (const line of linesOf(process.stdin.setEncoding('utf8'))) {
    const work: Promise<unknown> = bridge.receive(line).then(() => open.delete(work));
    open.add(work);
  }
  await bridge.started();
  setTimeout(() => process.exit(), DRAIN_MS);
  await Promise.all(open);
  process.stdout.write('', () => process.exit());
}

new Command('tabduct mcp')
  .description('Serves MCP on stdio. Starts the hub if needed, and ends when its input does.')
  .option('--agent <name>', 'the token to call with (default: the one in the popup)')
  .option('--tools <toolsets>', 'further toolsets, separated by commas')
  .action(serve)
  .parseAsync()
  .catch((error: unknown) => {
    console.error(`tabduct: ${describeError(error)}`);
    process.exit(1);
  });
