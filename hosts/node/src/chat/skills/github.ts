import * as z from 'zod';
import type { FoundSkill } from '../../../../../protocol/generated/chat-types.ts';
import { Problem } from '../../state/problem.ts';
import { download, Refused } from './download.ts';
import { MAX_FILE_BYTES, readSkillsAmong, toFound } from './found.ts';

export interface GitHub {
  api: string;
  raw: string;
}
export const GITHUB: GitHub = { api: 'https://api.github.com', raw: 'https://raw.githubusercontent.com' };

interface Place {
  /** owner/name */
  repository: string;
  isFile: boolean;
  /** The ref, then the path. A ref may hold slashes too. */
  segments: string[];
}

const MAX_TREE_BYTES = 10_000_000;
const MAX_REF_SEGMENTS = 4;
const Tree = z.object({ truncated: z.boolean(), tree: z.array(z.object({ path: z.string(), type: z.string() })) });

/** Takes owner/name, a clone address, or the address of a repository, folder or file. */
export function parsePlace(source: string): Place | undefined {
  const path = source.replace(/^(?:(?:https?:\/\/)?(?:www\.)?github\.com\/|git@github\.com:)/i, '');
  const [owner = '', name = '', view, ...rest] = path
    .replace(/[?#].*/, '')
    .split('/')
    .filter(Boolean);
  if (!/^\w[\w-]*$/.test(owner) || !/^[\w.-]+$/.test(name)) return undefined;
  const repository = `${owner}/${name.replace(/\.git$/, '')}`;
  if (!view) return { repository, isFile: false, segments: ['HEAD'] };
  if (!['tree', 'blob', 'raw'].includes(view) || rest.length === 0) return undefined;
  return { repository, isFile: view !== 'tree', segments: rest.map(decodeURIComponent) };
}

export async function findOnGitHub({ repository, isFile, segments }: Place, hosts: GitHub): Promise<FoundSkill[]> {
  const read = (parts: string[]): Promise<Buffer> =>
    download(`${hosts.raw}/${repository}/${parts.map(encodeURIComponent).join('/')}`, MAX_FILE_BYTES);
  if (isFile) return [toFound(segments.slice(1).join('/'), await read(segments))];

  for (let length = 1; ; length++) {
    const ref = segments.slice(0, length);
    const folder = segments
      .slice(length)
      .map((segment) => `${segment}/`)
      .join('');
    const url = `${hosts.api}/repos/${repository}/git/trees/${encodeURIComponent(ref.join('/'))}?recursive=1`;
    try {
      const paths = pathsIn(await download(url, MAX_TREE_BYTES)).filter((path) => path.startsWith(folder));
      return await readSkillsAmong(paths, (path) => read([...ref, ...path.split('/')]));
    } catch (error) {
      const mayBeLonger = length < Math.min(segments.length, MAX_REF_SEGMENTS);
      if (!(error instanceof Refused && error.status === 404 && mayBeLonger)) throw error;
    }
  }
}

function pathsIn(listing: Buffer): string[] {
  const { truncated, tree } = Tree.parse(JSON.parse(listing.toString()));
  if (truncated) throw new Problem('The repository is too large to list.', 'Link to one SKILL.md in it.');
  return tree.filter(({ type }) => type === 'blob').map(({ path }) => path);
}
