import { ADOPT_LISTENER, CLICK_TYPE } from '../../page-main/listeners/events.ts';
import type { DebugSession } from './session.ts';

const MAX_LISTENERS = 1000;
const objectGroup = 'tabduct-listeners';

/** Tells the top document's hooks of each click listener in it. Nothing comes back from the page. */
export async function handOverListeners(session: DebugSession): Promise<void> {
  const { objectId = '' } = (await session.send('Runtime.evaluate', { expression: 'document', objectGroup })).result;
  const tell = (...args: object[]): Promise<unknown> =>
    session.send('Runtime.callFunctionOn', {
      objectId,
      functionDeclaration: ADOPT_LISTENER,
      arguments: args,
      silent: true,
    });
  try {
    const { listeners } = await session.send('DOMDebugger.getEventListeners', { objectId, depth: -1, pierce: true });
    const clicks = listeners.filter(({ type }) => CLICK_TYPE.test(type)).slice(0, MAX_LISTENERS);
    // Chrome refuses to pass on those of frames and of extensions, which belong to other worlds.
    await Promise.allSettled(
      clicks.map(async ({ backendNodeId, type, originalHandler }) => {
        const { object } = await session.send('DOM.resolveNode', { backendNodeId, objectGroup });
        await tell({ objectId: object.objectId }, { value: type }, { objectId: originalHandler?.objectId });
      }),
    );
    await tell();
  } finally {
    await session.send('Runtime.releaseObjectGroup', { objectGroup });
  }
}
