import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, sep } from 'node:path';
import { glob } from 'tinyglobby';
import type { FoundSkill } from '../../../../../protocol/generated/chat-types.ts';
import { Problem } from '../../state/problem.ts';
import { download } from './download.ts';
import { MAX_FILE_BYTES, readAtMost, readSkillsAmong, toFound } from './found.ts';
import { findOnGitHub, GITHUB, type GitHub, parsePlace } from './github.ts';
import { parseSkillFile } from './skill-file.ts';

const MAX_DEPTH = 6;
const SEARCH_MS = 10_000;

/** The skills in whatever the user pasted: a SKILL.md, a path, a GitHub repository or a link. Nothing is stored. */
export async function findSkills(source: string, github: GitHub = GITHUB): Promise<FoundSkill[]> {
  if (/[\r\n]/.test(source.trim())) return [{ origin: '', skill: parseSkillFile(source) }];
  const line = source.trim().replace(/^["'<](.*)["'>]$/, '$1');
  const path = line.replace(/^~(?=$|[/\\])/, homedir);
  if (isAbsolute(path)) return findOnDisk(path);
  const place = parsePlace(line);
  if (place) return findOnGitHub(place, github);
  const url = URL.parse(line);
  if (url && /^https?:$/.test(url.protocol)) return [toFound(url.pathname, await download(url.href, MAX_FILE_BYTES))];
  throw new Problem(
    'That is no link, repository, full path or SKILL.md.',
    'Give one such as https://example.com/SKILL.md, owner/repository or ~/project.',
  );
}

async function findOnDisk(path: string): Promise<FoundSkill[]> {
  const read = (file: string): Promise<Buffer> => readAtMost(createReadStream(file), MAX_FILE_BYTES);
  const kind = await stat(path).catch(() => undefined);
  if (kind?.isFile()) return [toFound(path.replaceAll(sep, '/'), await read(path))];
  if (!kind?.isDirectory()) throw new Problem(`There is no file or folder ${path}.`, 'Check the path.');
  const signal = AbortSignal.timeout(SEARCH_MS);
  const ignore = ['**/node_modules/**', '**/.git/**'];
  const paths = await glob('**', { cwd: path, dot: true, deep: MAX_DEPTH, ignore, signal });
  if (signal.aborted) throw new Problem(`${path} is too large to search.`, 'Choose a folder inside it.');
  // With the folder's own name in front, a SKILL.md at its top can be named after it.
  const named = paths.map((each) => `${basename(path)}/${each}`);
  return readSkillsAmong(named, (each) => read(join(dirname(path), each)));
}
