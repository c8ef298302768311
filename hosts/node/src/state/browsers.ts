import { join } from 'node:path';
import { WireCode, WireError } from '../../../../protocol/wire/errors.ts';
import { isRecord } from '../../../../protocol/wire/json.ts';
import { StateFile } from './state-file.ts';

/** Instance ids. */
export interface KnownBrowsers {
  /** Started and not stopped since. While there is one, the user's other profiles join by themselves. */
  started: string[];
  /** Connected when the file was last written, and so expected back after a restart of the hub. */
  connected: string[];
  /** The last switch of Silent for all browsers, and those that have been told of it. */
  silent?: { on: boolean; told: string[] };
}

const isIdList = (value: unknown): boolean => Array.isArray(value) && value.every((id) => typeof id === 'string');
const isSilent = (value: unknown): boolean =>
  value === undefined || (isRecord(value) && typeof value.on === 'boolean' && isIdList(value.told));
const isKnownBrowsers = (value: unknown): value is KnownBrowsers =>
  isRecord(value) && isIdList(value.started) && isIdList(value.connected) && isSilent(value.silent);

export const browsersFile = (home: string): StateFile<KnownBrowsers> =>
  new StateFile(join(home, 'browsers.json'), 1, isKnownBrowsers);

export const notStarted = (): WireError =>
  new WireError(WireCode.notStarted, 'Start was pressed in no browser.', 'Press Start in the Tabduct popup.');
