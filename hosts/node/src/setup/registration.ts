import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { configuredPort } from '../state/home.ts';

/** What `register` has done, kept for `doctor` and `unregister`. */
export interface Registration {
  version: 1;
  app: string;
  node: string;
  port: number;
  browsers: string[];
  userDataDirs: string[];
}

export const registrationPath = (home: string): string => join(home, 'registration.json');

export function readRegistration(home: string): Registration | undefined {
  try {
    const record = JSON.parse(readFileSync(registrationPath(home), 'utf8'));
    const whole = [record.browsers, record.userDataDirs].every(Array.isArray) && typeof record.app === 'string';
    return record.version === 1 && whole ? record : undefined;
  } catch {
    // Missing or damaged: either way, registering writes it afresh.
    return undefined;
  }
}

/** TABDUCT_PORT, else the port that was registered, so that a shell and the browser start the same hub. */
export function preferredPort(home: string): number {
  return (!process.env.TABDUCT_PORT && readRegistration(home)?.port) || configuredPort();
}
