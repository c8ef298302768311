import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, sep } from 'node:path';

/** The folder that holds package.json, whether this code runs from source or from a bundle. */
export const packageRoot = import.meta.dirname.slice(0, import.meta.dirname.lastIndexOf(sep + join('hosts', 'node')));

export const extensionDir = (app: string): string => join(app, 'extension');
export const hostBundle = (app: string): string => join(app, 'hosts', 'node', 'dist', 'host.cjs');
export const hubBundle = (app: string): string => join(app, 'hosts', 'node', 'dist', 'hub.cjs');
export const cliScript = (app: string): string => join(app, 'hosts', 'node', 'bin', 'tabduct.js');

export function appVersion(app: string): string {
  return JSON.parse(readFileSync(join(app, 'package.json'), 'utf8')).version;
}

/**
 * The folder from which the browser runs Tabduct. A checkout is used where it is. An installed package is copied into
 * Tabduct's home, because npx clears its cache and a version manager drops global packages with their Node.
 */
export function installApp(home: string, source: string): string {
  if (!source.split(sep).includes('node_modules')) return source;
  const app = join(home, 'app');
  mkdirSync(home, { recursive: true, mode: 0o700 });
  const staging = mkdtempSync(join(home, 'app-'));
  try {
    // The folders are made afresh, so that a read-only package gives a copy that can be replaced.
    for (const file of filesBelow(source)) {
      mkdirSync(dirname(join(staging, file)), { recursive: true });
      writeFileSync(join(staging, file), readFileSync(join(source, file)));
    }
    rmSync(app, { recursive: true, force: true });
    renameSync(staging, app);
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
  return app;
}

function filesBelow(dir: string): string[] {
  return readdirSync(dir, { recursive: true, encoding: 'utf8' }).filter((file) => statSync(join(dir, file)).isFile());
}
