import { ToolError } from '../../../../protocol/errors.ts';
import { messageOf } from '../../../../protocol/wire/errors.ts';

export type Area = 'local' | 'session';

function inArea<T>(area: Area, work: (storage: Storage) => T): T {
  try {
    return work(area === 'local' ? localStorage : sessionStorage);
  } catch (error) {
    const next = 'The storage may be full, or closed to this page.';
    throw new ToolError('NOT_APPLIED', `Chrome refused: ${messageOf(error)}`, next, 'not_started');
  }
}

/** `Object.keys` would miss an entry that is named like a method. */
function namesIn(storage: Storage, only?: string): string[] {
  const names = Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? '');
  return names.filter((name) => only === undefined || name === only).sort();
}

export function readStorage({ area, name }: { area: Area; name?: string }): [name: string, value: string][] {
  return inArea(area, (storage) => namesIn(storage, name).map((each) => [each, storage.getItem(each) ?? '']));
}

export function writeStorage({ area, name, value }: { area: Area; name: string; value: string }): void {
  inArea(area, (storage) => storage.setItem(name, value));
}

/** Returns how many entries went. */
export function removeStorage({ area, name }: { area: Area; name?: string }): number {
  return inArea(area, (storage) => {
    const names = namesIn(storage, name);
    for (const each of names) storage.removeItem(each);
    return names.length;
  });
}
