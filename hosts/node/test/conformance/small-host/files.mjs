import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, resolve, sep } from 'node:path';
import { Refusal } from './link.mjs';
import { fault, home } from './options.mjs';

/** Section 9. */
export function serveFiles({ link, calls }) {
  function admit({ callId, path: asked }) {
    const given = fault('takes a relative path') ? resolve(home, asked) : asked;
    const seen = calls.get(callId)?.files ?? (fault('reads files at any time') && new Map());
    if (!seen) throw new Refusal(7, 'The call is not open.');
    const stats = isAbsolute(given) ? statSync(given, { throwIfNoEntry: false }) : undefined;
    if (!stats?.isFile() || stats.size > 100 * 2 ** 20) throw new Refusal(7, 'It is not a file of 100 MiB or less.');
    const path = realpathSync(given);
    if (path.startsWith(realpathSync(home) + sep) && !fault('uploads its state')) throw new Refusal(7, 'It is state.');
    const stamp = `${stats.ino} ${stats.size} ${stats.mtimeMs}`;
    if ((seen.get(path) ?? stamp) !== stamp && !fault('reads a changed file')) throw new Refusal(7, 'It has changed.');
    seen.set(path, stamp);
    const shown = fault('hides links') ? given : path;
    return { path: shown, size: stats.size, modified: stats.mtimeMs, mimeType: 'application/octet-stream' };
  }
  link.handlers.set('file/stat', admit);
  link.handlers.set('file/read', (params) => ({
    data: readFileSync(admit(params).path).toString('base64', params.offset, params.offset + params.length),
  }));

  const unfinished = new Set();
  link.handlers.set('file/write', ({ name, path: begun, data, last }) => {
    if (!/^[A-Za-z0-9][\w.-]{0,79}\.(har|json|mp4|pdf)$/.test(name)) throw new Refusal(7, 'The name is not allowed.');
    if (begun && !unfinished.has(begun) && !fault('appends to any file'))
      throw new Refusal(7, 'It is not being saved.');
    const path = begun ?? resolve(home, 'output', fault('reuses a saved file') ? name : `${randomUUID()}-${name}`);
    mkdirSync(resolve(home, 'output'), { recursive: true });
    appendFileSync(path, data, 'base64');
    if (last) unfinished.delete(path);
    else unfinished.add(path);
    return { path };
  });
}
