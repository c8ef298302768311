import { createInterface } from 'node:readline/promises';
import type { Command } from 'commander';
import { parseToolsets, TOOLSETS } from '../../../../protocol/catalog.ts';
import { MCP_CLIENTS, type McpClient } from '../../../../protocol/client-snippets.ts';
import { configPath, installedClients } from '../setup/clients/config-file.ts';
import { type ConnectOptions, clientByName, connect, disconnect, snippet } from '../setup/clients/connect.ts';
import { type Machine, thisMachine } from '../setup/machine.ts';
import { describeError } from '../setup/report.ts';
import { stateHome } from '../state/home.ts';

const NAMES = MCP_CLIENTS.map(({ id }) => id).join(', ');

export function addConnectCommands(program: Command): void {
  program
    .command('connect')
    .description("give an MCP client its own token, and add Tabduct to the client's config")
    .argument('[client...]', `${NAMES}; with none, offers the clients that it finds`)
    .option('--http', 'write the URL and token in place of the stdio command')
    .option('--tools <toolsets>', `further toolsets, separated by commas: ${TOOLSETS.join(', ')}`)
    .option('--print', 'show the entry and leave the config alone')
    .action(async (names: string[], { http, print, ...flags }: { http?: boolean; print?: boolean; tools?: string }) => {
      const tools = flags.tools && parseToolsets([flags.tools]).join();
      const options = { home: stateHome(), machine: thisMachine(), http, tools };
      const clients = names.length > 0 ? names.map(clientByName) : await offerClients(options.machine);
      await forEach(clients, (client) => (print ? show(client, options) : write(client, options)));
    });

  program
    .command('disconnect')
    .description("revoke a client's token, and remove Tabduct from its config")
    .argument('<client...>', NAMES)
    .action((names: string[]) =>
      forEach(names.map(clientByName), async (client) => {
        const undone = await disconnect(client, { home: stateHome(), machine: thisMachine() });
        console.log(undone ? `Disconnected ${client.name}.` : `${client.name} was not connected.`);
      }),
    );
}

async function show(client: McpClient, options: ConnectOptions): Promise<void> {
  const text = await snippet(client, options);
  console.error(`For ${configPath(client, options.machine)}:`);
  console.log(text);
}

async function write(client: McpClient, options: ConnectOptions): Promise<void> {
  console.log(`Connected ${client.name} in ${await connect(client, options)}. Restart it to load Tabduct.`);
}

/** One client's broken config does not hold up the others. */
async function forEach(clients: McpClient[], work: (client: McpClient) => Promise<void>): Promise<void> {
  for (const client of clients) {
    await work(client).catch((error: unknown) => {
      console.error(`tabduct: ${describeError(error)}`);
      process.exitCode = 1;
    });
  }
}

async function offerClients(machine: Machine): Promise<McpClient[]> {
  const found = installedClients(machine);
  if (found.length === 0) throw new Error(`Found no MCP client. Name one: ${NAMES}.`);
  if (!process.stdin.isTTY) {
    console.log('Found these clients. Connect one with:');
    for (const { id, name } of found) console.log(`  tabduct connect ${id.padEnd(15)} # ${name}`);
    return [];
  }
  const prompt = createInterface({ input: process.stdin, output: process.stdout });
  const chosen: McpClient[] = [];
  try {
    for (const client of found) {
      if (/^\s*(y|$)/i.test(await prompt.question(`Connect ${client.name}? [Y/n] `))) chosen.push(client);
    }
  } finally {
    prompt.close();
  }
  return chosen;
}
