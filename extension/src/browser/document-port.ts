import { ToolError } from '../../../protocol/errors.ts';
import type { FromPage, PageReply, PageRequest, ToPage } from '../page/messages.ts';
import { keepHoverRules, keptHoverRules } from './hover-rules.ts';

export function documentGone(): ToolError {
  return new ToolError('NAVIGATED', 'The page was replaced during the call.', 'Take a new outline.');
}

/** A Port ends with its document, whereas `executeScript` can land in the one that replaced it. */
export class DocumentPort {
  /** An about:blank or srcdoc document has the origin of whoever made it, which its URL does not show. */
  readonly origin: string;
  private readonly closing = new AbortController();
  readonly gone: AbortSignal = this.closing.signal;
  private readonly pending = new Map<number, PromiseWithResolvers<PageReply>>();
  private nextId = 1;

  constructor(
    private readonly port: chrome.runtime.Port,
    tabId: number,
  ) {
    this.origin = port.sender?.origin ?? 'null';
    for (const hoverRules of keptHoverRules(tabId, this.origin)) this.send({ hoverRules });
    port.onMessage.addListener((message: FromPage) => {
      if ('hoverRules' in message) keepHoverRules(tabId, this.origin, message.hoverRules);
      else if ('id' in message) this.pending.get(message.id)?.resolve(message);
      else if (this.pending.has(message.late)) this.send({ goOn: message.late });
    });
    port.onDisconnect.addListener(() => {
      // Reading it marks it as handled; the cause is always that the document went.
      void chrome.runtime.lastError;
      this.closing.abort(documentGone());
    });
    this.gone.addEventListener('abort', () => {
      for (const waiter of this.pending.values()) waiter.reject(this.gone.reason);
    });
  }

  async request(request: Omit<PageRequest, 'id' | 'sentAt'>, signal: AbortSignal): Promise<PageReply> {
    signal.throwIfAborted();
    this.gone.throwIfAborted();
    const id = this.nextId++;
    const reply = Promise.withResolvers<PageReply>();
    const cancel = (): void => {
      if (!this.gone.aborted) this.send({ cancel: id });
      reply.reject(signal.reason);
    };
    this.pending.set(id, reply);
    signal.addEventListener('abort', cancel);
    try {
      this.send({ ...request, id, sentAt: Date.now() });
      return await reply.promise;
    } finally {
      this.pending.delete(id);
      signal.removeEventListener('abort', cancel);
    }
  }

  close(): void {
    this.port.disconnect();
    this.closing.abort(documentGone());
  }

  private send(message: ToPage): void {
    this.port.postMessage(message);
  }
}
