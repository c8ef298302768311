import { posix } from 'node:path';
import type { FoundSkill } from '../../../../../protocol/generated/chat-types.ts';
import { describeError } from '../../setup/report.ts';
import { Problem } from '../../state/problem.ts';
import { decodeSkillFile, parseSkillFile } from './skill-file.ts';

export const MAX_FILE_BYTES = 400_000;
const MAX_FOUND = 100;
const AT_ONCE = 10;

export const isSkillFile = (path: string): boolean => /(?:^|\/)skill\.md(?:\.txt)?$/i.test(path);

export async function readAtMost(chunks: AsyncIterable<Uint8Array>, limit: number): Promise<Buffer> {
  const read: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > limit) throw new Problem(`It is larger than ${limit / 1000} kB.`, 'Choose a smaller one.');
    read.push(chunk);
  }
  return Buffer.concat(read);
}

/** `path` uses forward slashes. A skill with no name of its own takes that of its folder, or else of its file. */
export function toFound(path: string, bytes: Uint8Array): FoundSkill {
  const name = isSkillFile(path) ? posix.basename(posix.dirname(`/${path}`)) : posix.parse(path).name;
  return { origin: path, skill: parseSkillFile(decodeSkillFile(bytes), name) };
}

/** Reads every SKILL.md among the paths. One that is broken is listed with its fault, and spoils no other. */
export async function readSkillsAmong(
  paths: string[],
  read: (path: string) => Promise<Uint8Array>,
): Promise<FoundSkill[]> {
  const files = paths.filter(isSkillFile).sort();
  if (files.length === 0) throw new Problem('There is no SKILL.md there.', 'Check the address or the folder.');
  if (files.length > MAX_FOUND) {
    throw new Problem(`There are ${files.length} skills there.`, `Choose a folder with at most ${MAX_FOUND}.`);
  }
  const readOne = async (path: string): Promise<FoundSkill> => {
    const folder = path.slice(0, path.lastIndexOf('/') + 1);
    const beside = paths.filter((other) => other !== path && other.startsWith(folder) && !/license/i.test(other));
    try {
      return { ...toFound(path, await read(path)), otherFiles: beside.length };
    } catch (error) {
      return { origin: path, fault: describeError(error) };
    }
  };
  const found: FoundSkill[] = [];
  for (let at = 0; at < files.length; at += AT_ONCE) {
    found.push(...(await Promise.all(files.slice(at, at + AT_ONCE).map(readOne))));
  }
  return found;
}
