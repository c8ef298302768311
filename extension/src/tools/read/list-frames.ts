import type { TabTool } from '../../worker/handles.ts';
import { untrusted } from '../output/untrusted.ts';
import { shortUrl } from './heading.ts';

const MAX_FRAMES = 250;

export const listFrames: TabTool<'list_frames'> = async (_args, tab) => {
  const frames = await tab.frames();
  const children = Map.groupBy(frames, ({ parentId }) => parentId);
  const linesUnder = (parentId: string | undefined, indent: string): string[] =>
    (children.get(parentId) ?? []).flatMap(({ id, url }) =>
      // What a blocked frame embeds would tell which site it is.
      url === undefined
        ? `${indent}${id} unreadable`
        : [`${indent}${id} ${shortUrl(url)}`, ...linesUnder(id, `${indent} `)],
    );
  const lines = linesUnder(undefined, '');
  const more =
    lines.length > MAX_FRAMES ? `\n${lines.length - MAX_FRAMES} more frames are left out; an outline names them.` : '';
  return untrusted(lines.slice(0, MAX_FRAMES).join('\n')) + more;
};
