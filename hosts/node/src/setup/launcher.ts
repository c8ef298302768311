import { join } from 'node:path';
import type { System } from './machine.ts';

export interface Launch {
  /** The Node to try first. */
  node: string;
  script: string;
  /** Used where the caller has not set them: a browser started from the desktop has none of a shell's variables. */
  defaults: Record<string, string>;
}

/** Where Node is looked for once the recorded one is gone: PATH, then version managers, then package managers. */
const OTHER_NODES = [
  '"$(command -v node)"',
  '"$HOME"/.nvm/versions/node/*/bin/node',
  '"$HOME"/.local/share/fnm/node-versions/*/installation/bin/node',
  '"$HOME"/.volta/tools/image/node/*/bin/node',
  '"$HOME"/.asdf/installs/nodejs/*/bin/node',
  '"$HOME"/.local/share/mise/installs/node/*/bin/node',
  '/opt/homebrew/bin/node',
  '/usr/local/bin/node',
  '/usr/bin/node',
];
const NEW_ENOUGH =
  'const [a, b] = process.versions.node.split(".").map(Number); process.exit(a * 1000 + b < 20020 ? 1 : 0)';
const NO_NODE = 'Tabduct found no Node 20.20 or later. Install it, then run: tabduct register';

export function launcherPath(home: string, name: 'tabduct' | 'tabduct-host', system: System): string {
  return join(home, 'bin', system === 'windows' ? `${name}.cmd` : name);
}

export function launcherText(launch: Launch, system: System): string {
  return system === 'windows' ? batchScript(launch) : shellScript(launch);
}

export const shellQuote = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

/** Version managers keep each Node in a folder named for its version, so an upgrade lands beside the old one. */
function siblingsOf(node: string): string[] {
  const [, before, after] = /^(.*\/)v?\d+\.\d+\.\d+[^/]*(\/.*)$/.exec(node) ?? [];
  return before && after ? [`${shellQuote(before)}*${shellQuote(after)}`] : [];
}

function shellScript({ node, script, defaults }: Launch): string {
  return `#!/bin/sh
# Written by \`tabduct register\`.
${Object.entries(defaults)
  .map(([name, value]) => `[ -n "$${name}" ] || export ${name}=${shellQuote(value)}`)
  .join('\n')}
script=${shellQuote(script)}
node=${shellQuote(node)}
[ -x "$node" ] && exec "$node" "$script" "$@"
for node in ${[...siblingsOf(node), ...OTHER_NODES].join(' \\\n  ')}; do
  [ -x "$node" ] && "$node" -e '${NEW_ENOUGH}' </dev/null >/dev/null 2>&1 && exec "$node" "$script" "$@"
done
echo '${NO_NODE}' >&2
exit 127
`;
}

function batchScript({ node, script, defaults }: Launch): string {
  const literal = (text: string): string => text.replaceAll('%', '%%');
  return [
    '@echo off',
    'rem Written by `tabduct register`.',
    'setlocal DisableDelayedExpansion',
    // cmd reads the lines below in the console's code page. chcp would swallow standard input if it were given it.
    'chcp 65001 >nul <nul',
    ...Object.entries(defaults).map(([name, value]) => `if not defined ${name} set "${name}=${literal(value)}"`),
    `set "TABDUCT_NODE=${literal(node)}"`,
    'if not exist "%TABDUCT_NODE%" for %%N in (node.exe) do set "TABDUCT_NODE=%%~$PATH:N"',
    'if not exist "%TABDUCT_NODE%" for /d %%D in ("%APPDATA%\\fnm\\node-versions\\*") do set "TABDUCT_NODE=%%D\\installation\\node.exe"',
    `if not exist "%TABDUCT_NODE%" (echo ${NO_NODE} 1>&2& exit /b 127)`,
    `"%TABDUCT_NODE%" "${literal(script)}" %*`,
    '',
  ].join('\r\n');
}
