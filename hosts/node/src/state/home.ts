import { chmodSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { DEFAULT_PORT } from '../../../../protocol/constants.ts';
import { Problem } from './problem.ts';

/** The folder that holds all state. */
export function stateHome(env: NodeJS.ProcessEnv = process.env): string {
  return resolve(env.TABDUCT_HOME || join(homedir(), '.tabduct'));
}

/** Creates the folder, and closes it to other users even if someone else made it. */
export function ensureHome(home: string): void {
  mkdirSync(home, { recursive: true, mode: 0o700 });
  chmodSync(home, 0o700);
}

export function configuredPort(env: NodeJS.ProcessEnv = process.env): number {
  const text = env.TABDUCT_PORT?.trim();
  if (!text) return DEFAULT_PORT;
  const port = Number(text);
  if (/^\d+$/.test(text) && port >= 1 && port <= 65535) return port;
  throw new Problem(`TABDUCT_PORT is ${JSON.stringify(text)}.`, 'Set it to a number from 1 to 65535, or unset it.');
}

export const endpointAt = (port: number): string => `http://127.0.0.1:${port}/mcp`;

export const hubLogPath = (home: string): string => join(home, 'hub.log');

/** In the state folder. It holds each chat's attachments and what its agent made, which may be uploaded. */
export const WORK_FOLDER = 'work';

export const workFolder = (home: string, chatId: string): string => join(home, WORK_FOLDER, chatId);
