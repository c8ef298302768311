import { join } from 'node:path';
import { EXTENSION_ID, NATIVE_HOST_NAME } from '../../../../protocol/constants.ts';
import { type Browser, dataDirs } from './browsers.ts';
import type { Machine } from './machine.ts';

/** A place where a browser looks for the host: a file, and on Windows the registry key that names that file. */
export interface ManifestSlot {
  file: string;
  key?: string;
}

const FILE_NAME = `${NATIVE_HOST_NAME}.json`;

export function manifestText(launcher: string): string {
  const manifest = {
    name: NATIVE_HOST_NAME,
    description: 'Tabduct',
    path: launcher,
    type: 'stdio',
    allowed_origins: [`chrome-extension://${EXTENSION_ID}/`],
  };
  return `${JSON.stringify(manifest, null, 2)}\n`;
}

export function profileSlot(userDataDir: string): ManifestSlot {
  return { file: join(userDataDir, 'NativeMessagingHosts', FILE_NAME) };
}

export function browserSlots(browser: Browser, home: string, machine: Machine): ManifestSlot[] {
  if (machine.system !== 'windows') return dataDirs(browser, machine).map(profileSlot);
  return (browser.windows?.keys ?? []).map((key) => ({
    file: join(home, FILE_NAME),
    key: `HKCU\\Software\\${key}\\NativeMessagingHosts\\${NATIVE_HOST_NAME}`,
  }));
}
