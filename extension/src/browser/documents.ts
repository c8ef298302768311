import { ToolError } from '../../../protocol/errors.ts';
import { type FromPage, PAGE_PORT, type PageReply, type PageRequest, type ToPage } from '../page/messages.ts';
import { getTab } from './tabs.ts';

export interface BrowserFrame {
  documentId: string;
  parentDocumentId?: string;
  frameId: number;
  url: string;
}

export function documentGone(): ToolError {
  return new ToolError('NAVIGATED', 'The page was replaced during the call.', 'Take a new outline.');
}

export async function topFrame(tabId: number): Promise<BrowserFrame | undefined> {
  const frame = await chrome.webNavigation.getFrame({ tabId, frameId: 0 }).catch(() => null);
  return frame ? { ...frame, frameId: 0 } : undefined;
}

/** The frames of the page that the tab shows, parents first, without prerendered and cached pages. */
export async function allFrames(tabId: number): Promise<BrowserFrame[]> {
  const frames = (await chrome.webNavigation.getAllFrames({ tabId }).catch(() => null)) ?? [];
  const children = Map.groupBy(frames, (frame) => frame.parentDocumentId);
  const ordered = frames.filter((frame) => frame.frameId === 0);
  for (const frame of ordered) ordered.push(...(children.get(frame.documentId) ?? []));
  return ordered;
}

/** A Port ends with its document, whereas `executeScript` can land in the one that replaced it. */
export class DocumentPort {
  readonly origin: Promise<string>;
  private readonly closing = new AbortController();
  readonly gone: AbortSignal = this.closing.signal;
  private readonly pending = new Map<number, PromiseWithResolvers<PageReply>>();
  private nextId = 1;

  constructor(private readonly port: chrome.runtime.Port) {
    const greeting = Promise.withResolvers<string>();
    this.origin = greeting.promise;
    port.onMessage.addListener((message: FromPage) => {
      if ('origin' in message) greeting.resolve(message.origin);
      else if ('id' in message) this.pending.get(message.id)?.resolve(message);
      else if (this.pending.has(message.late)) this.send({ goOn: message.late });
    });
    port.onDisconnect.addListener(() => {
      // Reading it marks it as handled; the cause is always that the document went.
      void chrome.runtime.lastError;
      this.closing.abort(documentGone());
    });
    this.gone.addEventListener('abort', () => {
      for (const waiter of [greeting, ...this.pending.values()]) waiter.reject(this.gone.reason);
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

const ports = new Map<string, { tabId: number; port: Promise<DocumentPort> }>();

/** Puts the page script in a document, once, and resolves when it has answered. */
export function connectDocument(tabId: number, documentId: string): Promise<DocumentPort> {
  const known = ports.get(documentId);
  if (known) return known.port;
  const port = open(tabId, documentId);
  const forget = (): unknown => ports.get(documentId)?.port === port && ports.delete(documentId);
  ports.set(documentId, { tabId, port });
  port.then(({ gone }) => (gone.aborted ? forget() : gone.addEventListener('abort', forget)), forget);
  return port;
}

export function disconnectTab(tabId: number): void {
  for (const [documentId, entry] of ports) {
    if (entry.tabId !== tabId) continue;
    ports.delete(documentId);
    entry.port.then((port) => port.close()).catch(() => undefined);
  }
}

async function open(tabId: number, documentId: string): Promise<DocumentPort> {
  const target = { tabId, documentIds: [documentId] };
  const [injected] = await chrome.scripting
    .executeScript({ target, files: ['dist/page.js'], injectImmediately: true })
    .catch(async (error: Error) => Promise.reject((await hasCrashed(tabId)) ? pageCrashed() : explainRefusal(error)));
  if (injected?.documentId !== documentId) throw documentGone();
  const port = new DocumentPort(chrome.tabs.connect(tabId, { name: PAGE_PORT, documentId }));
  await port.origin;
  return port;
}

/** It fails when the document has gone, which the next request says in words that name no address. */
export async function addConverters(tabId: number, documentId: string): Promise<void> {
  const target = { tabId, documentIds: [documentId] };
  await chrome.scripting
    .executeScript({ target, files: ['dist/page/converters.js'], injectImmediately: true })
    .catch(() => undefined);
}

async function hasCrashed(tabId: number): Promise<boolean> {
  const tab = await getTab(tabId);
  return tab?.status === 'unloaded' && !tab.discarded;
}

function pageCrashed(): ToolError {
  return new ToolError('NAVIGATION_FAILED', "The tab's page has crashed.", 'Reload it, or go elsewhere.');
}

// Chrome's own message is never passed on: it can hold the address of a page that is not shared.
function explainRefusal({ message }: Error): ToolError {
  if (/error page/i.test(message)) {
    return new ToolError('NAVIGATION_FAILED', "The tab shows the browser's error page.", 'Reload it, or go elsewhere.');
  }
  if (/could not load|no such file/i.test(message)) {
    return new ToolError(
      'INTERNAL',
      "The extension's files have changed or gone.",
      'Ask the user to reload the extension.',
    );
  }
  if (/cannot access|cannot be scripted|policy/i.test(message)) return restrictedPage();
  return documentGone();
}

export function restrictedPage(): ToolError {
  return new ToolError(
    'RESTRICTED_PAGE',
    'The browser closes this page to extensions.',
    'Only navigate, activate_tab and close_tab work here. Go to a web page.',
  );
}
