import { Readable, Writable } from 'node:stream';
import { ndJsonStream } from '@agentclientprotocol/sdk/unstable';
import { stateHome } from '../state/home.ts';
import { useProxy } from '../state/proxy.ts';
import { serveAgent } from './agent.ts';
import { ModelSettings } from './models/settings.ts';

async function main(): Promise<void> {
  await useProxy(process.env);
  const stream = ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin));
  await serveAgent(stream, new ModelSettings(stateHome()));
  process.exit();
}

void main();
