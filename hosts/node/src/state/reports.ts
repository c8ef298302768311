import { stateHome } from './home.ts';
import { ensureHub, hubStatus, stopHub } from './hub-client.ts';
import type { HubStatus } from './hub-messages.ts';
import { table } from './table.ts';
import { Tokens } from './tokens.ts';

const printJson = (value: unknown): void => console.log(JSON.stringify(value, null, 2));

export const tokens = (): Tokens => new Tokens(stateHome());

export async function printTokens(json = false): Promise<void> {
  const list = (await tokens().list()).map(({ id, name, created }) => ({
    name,
    id,
    created: new Date(created).toISOString(),
  }));
  if (json) printJson(list);
  else console.log(table([['NAME', 'ID', 'CREATED'], ...list.map(({ name, id, created }) => [name, id, created])]));
}

export async function printInstances(json = false): Promise<void> {
  const instances = (await hubStatus())?.instances ?? [];
  const rows = instances.map(({ instanceId, label, version }) => [instanceId, label, version]);
  if (json) printJson(instances);
  else if (rows.length > 0) console.log(table([['ID', 'LABEL', 'VERSION'], ...rows]));
  else console.log("No browser is connected. Press Start in Tabduct's popup.");
}

export async function printHub(json = false): Promise<void> {
  const status = await hubStatus();
  if (!status) process.exitCode = 1;
  if (json) printJson(status ?? null);
  else console.log(status ? describe(status) : 'No hub is running. A browser starts one when you press Start.');
}

export async function startHub(): Promise<void> {
  const hub = await ensureHub();
  hub.close();
  console.log(describe(hub.status));
}

export async function endHub(): Promise<void> {
  const browsers = (await hubStatus())?.instances.length;
  console.log((await stopHub()) ? 'Stopped the hub.' : 'No hub was running.');
  if (browsers) console.log('A connected browser starts a new one at once. To prevent that, stop all in the popup.');
}

export async function restartHub(): Promise<void> {
  // The running hub may have been started with a TABDUCT_PORT that this shell lacks.
  const port = (await hubStatus())?.port;
  await stopHub();
  const hub = await ensureHub({ port });
  hub.close();
  console.log(`Restarted the hub at ${hub.status.endpoint}.`);
}

function describe({ endpoint, version, pid, startedAt, instances, callsInFlight, memory, notices }: HubStatus): string {
  return table([
    ['Endpoint', endpoint],
    ['Version', version],
    ['Process', `${pid}, since ${new Date(startedAt).toISOString()}, ${Math.round(memory.rss / 1e6)} MB`],
    ['Browsers', instances.map(({ label, instanceId }) => `${label} (${instanceId})`).join(', ') || 'none'],
    ['Calls', `${callsInFlight} in flight`],
    ...notices.map((notice) => ['Notice', notice]),
  ]);
}
