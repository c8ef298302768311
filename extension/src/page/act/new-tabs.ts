import { command, OPEN_EVENT } from '../../page-main/action/channel.ts';
import { hasMod } from './chords.ts';
import { formProperty, isSubmitButton, linkOf } from './controls.ts';

const THIS_WINDOW = /^(_self|_parent|_top|)$/i;

/**
 * Chrome blocks a new tab that no user's gesture asked for, or else brings it to the front. So a link or form that
 * would open one is stopped after the page's own handlers, and `open` gets its address. An empty one cannot be opened.
 */
export function catchNewTabs(open: (url: string) => void, mayRaise: () => boolean, signal: AbortSignal): void {
  const intercept = (event: Event, addressOf: () => string | undefined): void => {
    if (addressOf() === undefined) return;
    afterHandlers(event, () => {
      const url = event.defaultPrevented ? undefined : addressOf();
      if (url === undefined) return;
      event.preventDefault();
      open(url);
    });
  };
  const options = { capture: true, signal };
  for (const type of ['click', 'auxclick'] as const) {
    addEventListener(type, (event) => intercept(event, () => linkAddress(event)), options);
  }
  addEventListener('submit', (event) => intercept(event, () => (mayRaise() ? undefined : formAddress(event))), options);
  const onOpen = (event: Event): void => {
    const { url, target } = Object(Reflect.get(event, 'detail'));
    if (mayRaise() || (target && namesKnownWindow(String(target)))) return;
    event.preventDefault();
    open(URL.parse(url || 'about:blank', document.baseURI)?.href ?? '');
  };
  addEventListener(OPEN_EVENT, onOpen, options);
}

/** Runs `last` after the last listener that the event reaches. Called while it is still on its way down. */
export function afterHandlers(event: Event, last: () => void): void {
  const done = new AbortController();
  const listener = (seen: Event): void => {
    if (seen !== event || !(event.cancelBubble || event.currentTarget === window)) return;
    done.abort();
    last();
  };
  for (const stop of event.composedPath()) {
    EventTarget.prototype.addEventListener.call(stop, event.type, listener, { signal: done.signal });
  }
  setTimeout(() => done.abort());
}

/** A `javascript:` link that this world's click follows falls under the extension's CSP, so the page's world does it. */
export function followScriptLink(event: Event): void {
  const [origin] = event.composedPath();
  const url = origin instanceof Element && !event.isTrusted ? linkOf(origin)?.url : undefined;
  if (!url?.startsWith('javascript:')) return;
  afterHandlers(event, () => {
    if (!event.defaultPrevented && command({ do: 'follow', url })) event.preventDefault();
  });
}

function namesKnownWindow(name: string): boolean {
  if (THIS_WINDOW.test(name) || name === window.name) return true;
  return document.querySelector(`:is(iframe, frame)[name="${CSS.escape(name)}"]`) !== null;
}

function opensTab(target: string | null): boolean {
  const name = target || (document.querySelector('base[target]')?.getAttribute('target') ?? '');
  // In a frame, the name may be a sibling's, which cannot be told from here.
  return name.toLowerCase() === '_blank' || (window === top && !namesKnownWindow(name));
}

function linkAddress(event: MouseEvent): string | undefined {
  const [origin] = event.composedPath();
  const found = origin instanceof Element && event.button !== 2 ? linkOf(origin) : undefined;
  if (!found || found.link.hasAttribute('download') || !/^https?:/.test(found.url)) return undefined;
  const asked = event.button === 1 || event.shiftKey || hasMod(event);
  return asked || opensTab(found.link.getAttribute('target')) ? found.url : undefined;
}

function formAddress({ target: form, submitter }: SubmitEvent): string | undefined {
  if (!(form instanceof HTMLFormElement)) return undefined;
  const button = submitter && isSubmitButton(submitter) ? submitter : undefined;
  if (!opensTab(button?.formTarget || formProperty(form, 'target'))) return undefined;
  const method = button?.formMethod || formProperty(form, 'method');
  if (method !== 'get') return method === 'post' ? '' : undefined;
  const url = new URL(button?.hasAttribute('formaction') ? button.formAction : formProperty(form, 'action'));
  const fields = [...new FormData(form, button)].map(([name, value]) => [
    name,
    value instanceof File ? value.name : value,
  ]);
  url.search = new URLSearchParams(fields).toString();
  return url.href;
}
