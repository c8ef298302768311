import { type DialogAnswer, type DialogReport, report } from './channel.ts';
import { onRestore, patch } from './patches.ts';

export function hookDialogs(answer: () => DialogAnswer, tell: (dialog: DialogReport) => void): void {
  const show = (dialog: string, message: unknown = ''): boolean => {
    tell({ dialog, message: `${message}`, accepted: answer().accept });
    return answer().accept;
  };
  patch(window, 'alert', () => (message) => void show('alert', message));
  patch(window, 'confirm', () => (message) => show('confirm', message));
  patch(window, 'prompt', () => (message, preset) => {
    return show('prompt', message) ? (answer().text ?? `${preset ?? ''}`) : null;
  });
  patch(window, 'print', () => () => void show('print'));
}

/** The page's beforeunload handlers still run, but none of their three ways to object has an effect. */
export function muteBeforeUnload(): void {
  patch(Event.prototype, 'preventDefault', (original) => {
    return function (this: Event): void {
      if (this.type !== 'beforeunload') original.call(this);
    };
  });
  const { prototype } = BeforeUnloadEvent;
  const returnValue = Object.getOwnPropertyDescriptor(prototype, 'returnValue');
  if (returnValue) {
    Object.defineProperty(prototype, 'returnValue', { ...returnValue, set: () => {} });
    onRestore(() => Object.defineProperty(prototype, 'returnValue', returnValue));
  }
  patch(window, 'onbeforeunload', (original) => (event) => void original?.call(window, event));
}

/** Chrome blocks a new window without a user's gesture, and focuses it with one. So the worker opens a background tab. */
export function hookPopups(mayRaise: () => boolean): void {
  patch(window, 'open', (original) => (url, target, features) => {
    if (mayRaise() || namesOpenFrame(`${target ?? ''}`)) {
      return original.call(window, url, target, features);
    }
    report({ popup: URL.parse(`${url || 'about:blank'}`, document.baseURI)?.href ?? '' });
    return null;
  });
}

function namesOpenFrame(target: string): boolean {
  if (target === '') return false;
  if (/^_(self|parent|top)$/i.test(target) || target === window.name) return true;
  return document.querySelector(`:is(iframe, frame)[name="${CSS.escape(target)}"]`) !== null;
}
