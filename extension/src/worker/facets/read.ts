import { handOverListeners } from '../../browser/debugger/listeners.ts';
import { tryDebugger } from '../focus/devtools.ts';
import type { TabGuard } from '../gate/guard.ts';
import type { Page } from '../handles.ts';

interface ReadFacet {
  /** Only DevTools can list the listeners that a top document added before its hooks came. Does so once, if allowed. */
  learnListeners(page: Page): Promise<void>;
}

export function readFacet(guard: TabGuard): ReadFacet {
  return {
    async learnListeners(page: Page): Promise<void> {
      if (!guard.allowances().devtools || page.frameId !== 'top' || !(await page.ask('missedListeners', null))) return;
      const session = await tryDebugger(guard);
      // The outline goes on without them, and is the one to say so if the page has gone or stands still.
      if (session) await guard.guarded(() => handOverListeners(session).catch(() => undefined));
    },
  };
}
