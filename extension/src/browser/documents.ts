import { ToolError } from '../../../protocol/errors.ts';
import { PAGE_PORT } from '../page/messages.ts';
import { blobFrames, topBlobFrame } from './blob-frames.ts';
import { DocumentPort, documentGone } from './document-port.ts';
import { forgetHoverRules } from './hover-rules.ts';
import { getTab } from './tabs.ts';

export interface BrowserFrame {
  documentId: string;
  parentDocumentId?: string;
  frameId: number;
  url: string;
}

export async function topFrame(tabId: number): Promise<BrowserFrame | undefined> {
  const frame = await chrome.webNavigation.getFrame({ tabId, frameId: 0 }).catch(() => null);
  return frame ? { ...frame, frameId: 0 } : topBlobFrame(tabId);
}

/** The frames of the page that the tab shows, parents first, without prerendered and cached pages. */
export async function allFrames(tabId: number): Promise<BrowserFrame[]> {
  const [listed, blobs] = await Promise.all([
    chrome.webNavigation.getAllFrames({ tabId }).catch(() => null),
    blobFrames(tabId),
  ]);
  // A frame that has just moved on from a blob is in both.
  const frames = [
    ...(listed ?? []),
    ...blobs.filter((blob) => !listed?.some(({ frameId }) => frameId === blob.frameId)),
  ];
  const children = Map.groupBy(frames, (frame) => frame.parentDocumentId);
  const ordered = frames.filter((frame) => frame.frameId === 0);
  for (const frame of ordered) ordered.push(...(children.get(frame.documentId) ?? []));
  return ordered;
}

const PORT_WAIT_MS = 1000;
const expected = new Map<string, (port: chrome.runtime.Port) => void>();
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
  forgetHoverRules(tabId);
  for (const [documentId, entry] of ports) {
    if (entry.tabId !== tabId) continue;
    ports.delete(documentId);
    entry.port.then((port) => port.close()).catch(() => undefined);
  }
}

/** The page script opens the Port as it starts, which spares a new page the wait for two more messages. */
async function open(tabId: number, documentId: string): Promise<DocumentPort> {
  const opened = Promise.withResolvers<DocumentPort>();
  expected.set(documentId, (port) => opened.resolve(new DocumentPort(port, tabId)));
  const target = { tabId, documentIds: [documentId] };
  const inject = async (): Promise<DocumentPort> => {
    const [injected] = await chrome.scripting
      .executeScript({ target, files: ['dist/page.js'], injectImmediately: true })
      .catch(async (error: Error) => Promise.reject((await hasCrashed(tabId)) ? pageCrashed() : explainRefusal(error)));
    if (injected?.documentId !== documentId) throw documentGone();
    // A document that goes at this very moment may take its Port along.
    await new Promise((resolve) => setTimeout(resolve, PORT_WAIT_MS));
    throw documentGone();
  };
  return Promise.race([opened.promise, inject()]).finally(() => expected.delete(documentId));
}

/** Call at start-up. */
export function listenForDocuments(): void {
  chrome.runtime.onConnect.addListener((port) => {
    if (port.name !== PAGE_PORT) return;
    const take = expected.get(port.sender?.documentId ?? '');
    if (take) take(port);
    else port.disconnect();
  });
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
