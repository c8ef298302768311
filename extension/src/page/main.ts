import { ToolError } from '../../../protocol/errors.ts';
import { shadowRootsMet } from './dom/shadow.ts';
import { type FromPage, PAGE_PORT, type PageCall, type PageRequest, type ToPage } from './messages.ts';
import { methods } from './methods.ts';
import { adoptHoverRules, shareHoverRules } from './outline/hover-rules.ts';
import { configureRefs, nextRefNumber } from './refs.ts';
import { lendKit } from './show/kit.ts';

type Method = (params: never, call: PageCall) => unknown;

/** A page that was frozen or busy for this long may have a cancel queued behind the request, so it asks first. */
const LATE_MS = 50;

async function run(request: PageRequest, signal: AbortSignal): Promise<unknown> {
  if (Date.now() >= request.deadline) {
    throw new ToolError('TIMEOUT', 'The page answered too late.', 'Try again.', 'not_started');
  }
  const table: Record<string, Method> = methods;
  configureRefs(request.refPrefix, request.firstRef);
  return table[request.method]?.(request.params as never, { signal, deadline: request.deadline });
}

function serve(port: chrome.runtime.Port): void {
  const running = new Map<number, AbortController>();
  const late = new Map<number, PageRequest>();
  const send = (message: FromPage): void => port.postMessage(message);
  const answer = async (request: PageRequest): Promise<void> => {
    const call = new AbortController();
    running.set(request.id, call);
    // The newest Port may be one that the worker refused.
    shareHoverRules((hoverRules) => send({ hoverRules }));
    const reply = await run(request, call.signal).then(
      (result) => ({ result }),
      (error: unknown) => ({ error: ToolError.from(error).toData() }),
    );
    running.delete(request.id);
    if (!call.signal.aborted)
      send({ id: request.id, nextRef: nextRefNumber(), shadowRootsMet: shadowRootsMet(), ...reply });
  };
  port.onDisconnect.addListener(() => {
    void chrome.runtime.lastError;
    for (const call of running.values()) call.abort();
  });
  port.onMessage.addListener((message: ToPage) => {
    if ('cancel' in message) {
      late.delete(message.cancel);
      running.get(message.cancel)?.abort();
    } else if ('hoverRules' in message) {
      adoptHoverRules(message.hoverRules);
    } else if ('goOn' in message) {
      const request = late.get(message.goOn);
      late.delete(message.goOn);
      if (request) void answer(request);
    } else if (Date.now() - message.sentAt > LATE_MS || late.size > 0) {
      // One that follows a late request waits too, so that they run in order.
      late.set(message.id, message);
      send({ late: message.id });
    } else {
      void answer(message);
    }
  });
}

// A restarted worker injects this script again, and the first copy holds the refs.
const CONNECT = Symbol.for(PAGE_PORT);
if (!(CONNECT in globalThis)) {
  lendKit(methods);
  Reflect.set(globalThis, CONNECT, () => serve(chrome.runtime.connect({ name: PAGE_PORT })));
}
Reflect.get(globalThis, CONNECT)();
