import { version } from '../../../../package.json';

export const VERSION: string = version;

/** Compares major, minor and patch. Two builds of one version are equals, so neither ever displaces the other. */
export function isNewer(candidate: string, running: string): boolean {
  // The usual case, which need not load a collator.
  if (candidate === running) return false;
  const release = (text: string): string => text.split(/[-+]/)[0] ?? '';
  return release(candidate).localeCompare(release(running), 'en', { numeric: true }) > 0;
}

export const SERVER_INFO = { name: 'tabduct', title: 'Tabduct', version: VERSION };
