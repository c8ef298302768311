import type { Protocol } from 'devtools-protocol';
import { fetchAndRun, type ScriptResult } from '../../page-main/script/run.ts';
import { onDebuggerEvent } from '../debugger/events.ts';
import type { DebugSession } from '../debugger/session.ts';

interface Context {
  sessionId?: string;
  context: Protocol.Runtime.ExecutionContextDescription;
}

const LATE: ScriptResult = { refused: 'late' };
const searches = new Map<DebugSession, Context[]>();

onDebuggerEvent('Runtime.executionContextCreated', ({ context }, session, sessionId) => {
  searches.get(session)?.push({ sessionId, context });
});

/** By the page's own `eval`, which its Content Security Policy may forbid. Undefined when the document went. */
export async function runInPage(tabId: number, documentId: string, ticket: string): Promise<ScriptResult | undefined> {
  const target = { tabId, documentIds: [documentId] };
  const [injected] = await chrome.scripting
    .executeScript({ target, world: 'MAIN', injectImmediately: true, func: fetchAndRun, args: [ticket] })
    .catch(() => []);
  if (!injected) return undefined;
  return injected.documentId === documentId ? (injected.result ?? undefined) : LATE;
}

/** The page's own world in the document that holds the ticket, if that document is in this session. */
async function findWorld(
  session: DebugSession,
  sessionId: string | undefined,
  ticket: string,
  found: Context[],
): Promise<Context> {
  // Enabling reports the contexts. Left on, it makes the page pay for every console call.
  await session.send('Runtime.enable', undefined, { sessionId });
  await session.send('Runtime.disable', undefined, { sessionId });
  const contexts = found.filter((each) => each.sessionId === sessionId);
  // The question is put in Tabduct's isolated world, where no page can answer in another's place.
  const expression = `!dispatchEvent(new Event("${ticket}:here", { cancelable: true }))`;
  for (const { context } of contexts.filter((each) => each.context.origin === location.origin)) {
    const params = { expression, uniqueContextId: context.uniqueId };
    const reply = await session.send('Runtime.evaluate', params, { sessionId }).catch(() => undefined);
    const isOwnWorld = ({ context: { auxData } }: Context): boolean =>
      auxData?.isDefault && auxData.frameId === context.auxData?.frameId;
    const world = reply?.result.value === true && contexts.findLast(isOwnWorld);
    if (world) return world;
  }
  throw new Error('The document is not in this session.');
}

/** Undefined when the document went. */
export async function runThroughDevtools(
  session: DebugSession,
  script: { ticket: string; program: string; inTopFrame: boolean },
): Promise<ScriptResult | undefined> {
  const found: Context[] = [];
  searches.set(session, found);
  const sessionIds = script.inTopFrame ? [undefined] : [undefined, ...session.children.keys()];
  const world = await Promise.any(sessionIds.map((sessionId) => findWorld(session, sessionId, script.ticket, found)))
    .catch(() => undefined)
    .finally(() => searches.delete(session));
  if (!world) return LATE;
  const { result, exceptionDetails } = await session.send(
    'Runtime.evaluate',
    { expression: script.program, uniqueContextId: world.context.uniqueId, awaitPromise: true, returnByValue: true },
    { sessionId: world.sessionId },
  );
  if (!exceptionDetails) return result.value;
  return { syntaxError: (result.description ?? exceptionDetails.text).replace(/^SyntaxError: /, '') };
}
