import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { glob } from 'tinyglobby';

/** The browser frames these two itself. Every other screen fills a tab. */
const FRAMED = ['popup', 'panel'];

function shell(name: string, sheets: string[]): string {
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta name="viewport" content="width=device-width" />
    <title>Tabduct</title>
    <script src="theme.js"></script>
    ${sheets.map((sheet) => `<link rel="stylesheet" href="${sheet}.css" />`).join('')}
    <script src="${name}.js" defer></script>
  </head>
  <body class="${FRAMED.includes(name) ? name : 'page'}"></body>
</html>
`;
}

/** Each `src/ui/<name>/main.tsx` gets `dist/ui/<name>.html`, which also links the `main.css` beside it, if any. */
export async function writePages(extension: string): Promise<void> {
  const sources = join(extension, 'src', 'ui');
  for (const name of (await glob('*/main.tsx', { cwd: sources })).map(dirname)) {
    const sheets = ['style', name].filter((sheet) => existsSync(join(sources, sheet, 'main.css')));
    await writeFile(join(extension, 'dist', 'ui', `${name}.html`), shell(name, sheets));
  }
}
