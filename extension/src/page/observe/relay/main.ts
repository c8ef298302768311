// Tells the worker what happens in a document between calls. It ends, and takes the console hook along, with its Port.

import { DIALOG_NOTICE } from '../../../page-main/action/channel.ts';
import { LEAVE, LINE, LISTEN, MAX_LINE_CHARS } from '../../../page-main/console/events.ts';
import { lendRealm } from '../../../page-main/realm.ts';
import { isSecretField } from '../../dom/secrets.ts';
import { type FromRelay, RELAY_PORT } from './messages.ts';

const MAX_LINES_AT_ONCE = 2000;
/** JSON spends up to six characters on one. */
const MAX_JSON_CHARS = MAX_LINE_CHARS * 8;
const MAX_FIELD_CHARS = 500;
const RUNNING = Symbol.for('tabduct-relay');

function relay(): AbortController {
  const port = chrome.runtime.connect({ name: RELAY_PORT });
  const running = new AbortController();
  const { signal } = running;
  const send = (message: FromRelay): unknown => signal.aborted || port.postMessage(message);
  const lines: string[] = [];

  function onLine(event: Event): void {
    const line: unknown = event instanceof CustomEvent && event.detail;
    if (typeof line !== 'string' || line.length > MAX_JSON_CHARS) return;
    if (lines.length >= MAX_LINES_AT_ONCE) lines.shift();
    if (lines.push(line) === 1) queueMicrotask(() => send({ lines: lines.splice(0) }));
  }

  function onNavigate({ downloadRequest, destination: { url } }: NavigateEvent): void {
    if (downloadRequest !== null) send({ download: url.slice(0, 4000), at: Date.now() });
  }

  function tellIfSecret(field: EventTarget | undefined): void {
    if (!(field instanceof HTMLInputElement) || !isSecretField(field)) return;
    send({ secretField: { name: field.name.slice(0, MAX_FIELD_CHARS), value: field.value.slice(0, MAX_FIELD_CHARS) } });
  }

  function onFormData({ target }: Event): void {
    if (target instanceof HTMLFormElement) {
      for (const field of Element.prototype.querySelectorAll.call(target, 'input')) tellIfSecret(field);
    }
  }

  /** The message leaves before the dialog stops the page. */
  function onDialog(event: Event): void {
    // The id is gone once the extension has been reloaded.
    if (chrome.runtime?.id)
      chrome.runtime.sendMessage({ [DIALOG_NOTICE]: Reflect.get(event, 'detail') }).catch(() => {});
  }

  addEventListener(LINE, onLine, { signal });
  addEventListener(DIALOG_NOTICE, onDialog, { signal });
  addEventListener('input', (event) => tellIfSecret(event.composedPath()[0]), { signal, capture: true });
  addEventListener('formdata', onFormData, { signal, capture: true });
  navigation.addEventListener('navigate', onNavigate, { signal });
  port.onMessage.addListener(() => send({ flushed: true }));
  port.onDisconnect.addListener(() => {
    void chrome.runtime.lastError;
    if (signal.aborted) return;
    running.abort();
    dispatchEvent(new Event(LEAVE));
  });
  signal.addEventListener('abort', () => port.disconnect());
  lendRealm();
  dispatchEvent(new Event(LISTEN));
  return running;
}

// A document that comes back from the back-forward cache still has a relay, whose Port is dead.
const earlier: unknown = Reflect.get(globalThis, RUNNING);
if (earlier instanceof AbortController) earlier.abort();
Reflect.set(globalThis, RUNNING, relay());
