import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { glob } from 'tinyglobby';
import { root } from './paths.ts';

type Strings = Record<string, string>;

/** Every `<area>/<language>.json` in the folder, merged by language. */
export async function readStrings(folder = join(root, 'extension', 'strings')): Promise<Record<string, Strings>> {
  const languages: Record<string, Strings> = {};
  const homes = new Map<string, string>();
  for (const file of (await glob('*/*.json', { cwd: folder })).sort()) {
    const language = basename(file, '.json');
    const strings: Strings = JSON.parse(await readFile(join(folder, file), 'utf8'));
    for (const name of Object.keys(strings)) {
      // The browser refuses to load an extension over one bad name, and takes names without regard to case.
      if (!/^\w+$/.test(name)) throw new Error(`Rename "${name}" in ${file}: use only A-Z, a-z, 0-9 and _.`);
      const id = `${language}/${name.toLowerCase()}`;
      if (homes.has(id)) throw new Error(`"${name}" in ${file} is already in ${homes.get(id)}. Rename one.`);
      homes.set(id, file);
    }
    languages[language] = { ...languages[language], ...strings };
  }
  return languages;
}

/** Writes `extension/_locales/`, from which the browser reads the strings and the compiler their names. */
export async function writeLocales(): Promise<void> {
  const locales = join(root, 'extension', '_locales');
  const languages = await readStrings();
  await rm(locales, { recursive: true, force: true });
  for (const [language, strings] of Object.entries(languages)) {
    const messages = Object.fromEntries(Object.entries(strings).map(([name, message]) => [name, { message }]));
    await mkdir(join(locales, language), { recursive: true });
    await writeFile(join(locales, language, 'messages.json'), JSON.stringify(messages));
  }
}
