import { get, set } from 'idb-keyval';

export interface Stored<T> {
  load(): Promise<T | undefined>;
  save(value: T): Promise<void>;
}

/** One versioned value in the extension's IndexedDB, which, unlike `storage.local`, no script in a web page can read. */
export function stored<T>(key: string, version: number): Stored<T> {
  return {
    async load(): Promise<T | undefined> {
      const record = await get<{ version: number; value: T }>(key);
      if (record && record.version !== version) {
        throw new Error(
          `The stored ${key} has format ${record.version}, and this build reads ${version}. Update Tabduct.`,
        );
      }
      return record?.value;
    },
    save: (value: T): Promise<void> => set(key, { version, value }),
  };
}
