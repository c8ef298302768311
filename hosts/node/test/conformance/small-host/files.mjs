import { readFileSync, realpathSync, statSync } from 'node:fs';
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
}
