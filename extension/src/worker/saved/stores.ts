import { type Stored, stored } from '../../browser/storage.ts';
import { hideFromNowOn } from '../../saved/echoes.ts';
import { applyPresetChange, type Preset } from '../../saved/presets.ts';
import { applySecretChange, type Secret } from '../../saved/secrets.ts';
import type { Saved, SavedChange } from '../../ui/contract.ts';

/** A list in the extension's IndexedDB, which no script in a web page can read. */
class SavedList<Item> {
  items: readonly Item[] = [];
  private readonly listeners: ((before: readonly Item[]) => void)[] = [];

  constructor(private readonly slot: Stored<readonly Item[]>) {}

  async load(): Promise<void> {
    this.items = (await this.slot.load()) ?? [];
  }

  /** Takes effect at once, and resolves when it is stored. */
  replace(items: Item[]): Promise<void> {
    const before = this.items;
    this.items = items;
    for (const listener of this.listeners) listener(before);
    return this.slot.save(items);
  }

  onChange(listener: (before: readonly Item[]) => void): void {
    this.listeners.push(listener);
  }
}

export const secrets = new SavedList<Secret>(stored('secrets', 1));
export const presets = new SavedList<Preset>(stored('presets', 1));

/** Before any call is served. */
export async function loadSaved(): Promise<void> {
  await Promise.all([secrets.load(), presets.load()]);
  hideFromNowOn(secrets.items);
  secrets.onChange(() => hideFromNowOn(secrets.items));
}

/** A secret's value never leaves the worker but for its field. */
export function viewSaved(): Saved {
  return { secrets: secrets.items.map(({ name, sites }) => ({ name, sites })), presets: presets.items };
}

/** Only for the extension's own pages. */
export function changeSaved(change: SavedChange): Promise<void> {
  return change.type === 'save_secret' || change.type === 'delete_secret'
    ? secrets.replace(applySecretChange(secrets.items, change))
    : presets.replace(applyPresetChange(presets.items, change, crypto.randomUUID()));
}
