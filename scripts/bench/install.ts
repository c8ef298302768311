import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../build/paths.ts';

export const benchDir: string = join(root, '.bench');

export const PEER_VERSIONS = {
  '@playwright/mcp': '0.0.88',
  'chrome-devtools-mcp': '1.17.0',
  'agent-browser': '0.41.2',
};

export const folders = {
  todomvc: join(root, 'node_modules', 'todomvc'),
  admin: join(benchDir, 'package'),
  python: join(benchDir, 'python', 'usr', 'share', 'doc', 'python3.11', 'html'),
};

function run(command: string, ...args: string[]): void {
  execFileSync(command, args, { cwd: benchDir, stdio: ['ignore', 'ignore', 'inherit'] });
}

/** Peers and pages come from npm and Debian, into a folder that git ignores. */
export function install(): void {
  mkdirSync(benchDir, { recursive: true });
  writeFileSync(join(benchDir, 'package.json'), JSON.stringify({ private: true, dependencies: PEER_VERSIONS }));
  run('npm', 'install', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error');
  if (!existsSync(folders.admin)) {
    // Installing it would bring a hundred dependencies, all of which its own folder already holds.
    run('npm', 'pack', '--silent', 'admin-lte@3.2.0');
    run('tar', 'xzf', 'admin-lte-3.2.0.tgz');
  }
  if (!existsSync(folders.python)) {
    run('apt-get', 'download', 'python3.11-doc');
    run('dpkg-deb', '--extract', readdirSync(benchDir).find((name) => name.endsWith('.deb')) ?? '', 'python');
  }
}
