import { ToolError } from '../../../protocol/errors.ts';
import { type FromPage, PAGE_PORT, type PageCall, type PageRequest, type ToPage } from './messages.ts';
import { methods } from './methods.ts';
import { configureRefs, nextRefNumber } from './refs.ts';

type Method = (params: never, call: PageCall) => unknown;

async function run(request: PageRequest, signal: AbortSignal): Promise<unknown> {
  // A frozen page gets its messages when it thaws, long after the caller gave up.
  if (Date.now() >= request.deadline) {
    throw new ToolError('TIMEOUT', 'The page answered too late.', 'Try again.', 'not_started');
  }
  const table: Record<string, Method> = methods;
  configureRefs(request.refPrefix, request.firstRef);
  return table[request.method]?.(request.params as never, { signal, deadline: request.deadline });
}

function serve(port: chrome.runtime.Port): void {
  const running = new Map<number, AbortController>();
  const send = (message: FromPage): void => port.postMessage(message);
  port.onDisconnect.addListener(() => {
    for (const call of running.values()) call.abort();
  });
  port.onMessage.addListener(async (message: ToPage) => {
    if ('cancel' in message) return running.get(message.cancel)?.abort();
    const call = new AbortController();
    running.set(message.id, call);
    const reply = await run(message, call.signal).then(
      (result) => ({ result }),
      (error: unknown) => ({ error: ToolError.from(error).toData() }),
    );
    running.delete(message.id);
    if (!call.signal.aborted) send({ id: message.id, nextRef: nextRefNumber(), ...reply });
  });
  send({ origin });
}

// A restarted worker injects this script again, and the first copy holds the refs.
if (!chrome.runtime.onConnect.hasListeners()) {
  chrome.runtime.onConnect.addListener((port) => {
    if (port.name === PAGE_PORT) serve(port);
  });
}
