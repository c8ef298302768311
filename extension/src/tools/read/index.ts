import type { Tools } from '../../worker/handles.ts';
import { getPageContent } from './content.ts';
import { find } from './find.ts';
import { listFrames } from './list-frames.ts';
import { outlineOf } from './snapshot.ts';

export const readTools: Tools = {
  tab: {
    get_dom_snapshot: (args, tab) => outlineOf(tab, args),
    get_page_content: getPageContent,
    list_frames: listFrames,
  },
  browser: { find },
};
