import type { Step } from '../../../../protocol/generated/types.ts';
import { command, REPORT_EVENT } from '../../page-main/action/channel.ts';
import { handOver, takeHandover } from '../../page-main/action/handover.ts';
import { fromDocument } from '../dom/native.ts';
import { observeDeep } from '../dom/shadow.ts';
import { changesSince, type Snapshot, snapshot } from '../outline/changes.ts';
import { refOf } from '../refs.ts';
import { nextTask } from './events.ts';
import { announceFocus, noteFocus } from './focus.ts';
import { finishAnimations, isAnimating, promisesMore, showsLoading } from './motion.ts';
import { catchNewTabs, followScriptLink } from './new-tabs.ts';
import { forgetFills, lostFill } from './read-back.ts';
import { isSamePlace, selectedText, selectionPlace } from './selection.ts';
import type { Activity, Finished, Happenings, Watch } from './types.ts';

/** The hooks come off by themselves when the worker has been silent for this long, as it is during an approval. */
const LEASE_MS = 1000;
/** A page that kept the thread this long between two tasks is rendering in slices. */
const BUSY_MS = 4;
const RESTLESS_CHANGES = 5;
const MAX_REPORTS = 10;
const MAX_MESSAGE = 2000;
const EVERYTHING = { childList: true, attributes: true, characterData: true };

/** What this document knows of the call that acts in it. */
let watch: Watch | undefined;
let before: Snapshot | undefined;
let happenings: Happenings = nothing();
let hooks: AbortController | undefined;
let lease: number | undefined;
let place: unknown[] | undefined;
let lastChange = 0;
let changed = false;
let framePending = false;
/** The last step only filled a field. */
let fills = false;
const IDLE = { timers: [] as number[], requesting: false, repeats: false };
/** What the page's own world said at the last tick. */
let pending = IDLE;
/** An agent's input counts like the user's, without which Chrome lets no page object to being left. */
let acted = false;
/** How often each node changed during the step, and those that were seen never to stop, such as a ticker's. */
const changing = new Map<Node, number>();
const restless = new WeakSet<Node>();

const observer = new MutationObserver((records) => {
  for (const { target } of records) {
    if (restless.has(target)) continue;
    changing.set(target, (changing.get(target) ?? 0) + 1);
    changed = true;
    lastChange = performance.now();
  }
});

function nothing(): Happenings {
  return { dialogs: [], popups: [], leaving: false };
}

export function takeHappenings(): Happenings {
  const taken = happenings;
  happenings = nothing();
  return taken;
}

/** Call just before input is sent. `target` is missing in a document that only looks on. */
export function beginStep(next: Watch, target?: Element, step?: Step): void {
  // Any other step may have sent the form.
  if (next.callId !== watch?.callId || (step && !fills)) forgetFills();
  if (step) fills = step.action === 'type' && !step.submit;
  if (next.callId !== watch?.callId) {
    before?.stop();
    before = undefined;
    // A dialog that was answered after the last call returned is still news.
    happenings = { ...nothing(), dialogs: happenings.dialogs };
  }
  watch = next;
  if (next.compare) before ??= snapshot(target);
  arm();
  noteFocus();
  place = next.compare && target ? selectionPlace() : undefined;
  acted ||= target !== undefined;
  changed = false;
  changing.clear();
  lastChange = performance.now();
}

/** Call when the input has been sent. */
export function endStep(): void {
  renewLease();
  lastChange = performance.now();
  // Scroll events and the observers of size and visibility come with the next frame.
  framePending = true;
  requestAnimationFrame(() => {
    framePending = false;
  });
}

/** A document that is being parsed is changing anyway, and a record for each of its nodes would slow its load by a tenth. */
function observeOnceParsed(signal: AbortSignal): void {
  if (fromDocument('readyState') !== 'loading') {
    signal.addEventListener('abort', observeDeep(observer, EVERYTHING));
    return;
  }
  const parsed = (): void => {
    changed = true;
    lastChange = performance.now();
    observeOnceParsed(signal);
  };
  addEventListener('readystatechange', parsed, { capture: true, once: true, signal });
}

export function arm(): void {
  if (!watch) return;
  if (!hooks) {
    hooks = new AbortController();
    const { signal } = hooks;
    observeOnceParsed(signal);
    addEventListener(REPORT_EVENT, onReport, { signal });
    addEventListener('click', onClick, { capture: true, signal });
    addEventListener('click', followScriptLink, { capture: true, signal });
    navigation.addEventListener('navigate', onNavigate, { signal });
    catchNewTabs(
      (url) => happenings.popups.length < MAX_REPORTS && happenings.popups.push(url),
      () => watch?.mayRaise === true,
      signal,
    );
  }
  command({ do: 'arm', answer: watch.answer, looksOn: !acted });
  renewLease();
}

function renewLease(): void {
  clearTimeout(lease);
  lease = setTimeout(release, LEASE_MS);
}

function release(): void {
  clearTimeout(lease);
  command({ do: 'release' });
  hooks?.abort();
  hooks = undefined;
  changing.clear();
}

function onReport(event: Event): void {
  const { dialog, message, accepted, timers, requests, repeats } = Object(Reflect.get(event, 'detail'));
  if (Array.isArray(timers)) {
    pending = { timers: timers.filter(Number.isFinite), requesting: requests > 0, repeats: repeats === true };
  }
  if (/^(alert|confirm|prompt|print)$/.test(dialog) && happenings.dialogs.length < MAX_REPORTS) {
    happenings.dialogs.push({
      kind: dialog,
      message: String(message).slice(0, MAX_MESSAGE),
      accepted: accepted === true,
    });
  }
}

/** The system's file chooser would take the user's focus, and no agent could answer it. */
function onClick(event: Event): void {
  const [input] = event.composedPath();
  if (!(input instanceof HTMLInputElement) || input.type !== 'file' || event.isTrusted) return;
  event.preventDefault();
  happenings.chooser = refOf(input);
}

function onNavigate(event: NavigateEvent): void {
  if (event.destination.sameDocument || event.downloadRequest !== null) return;
  if (!mayLeave(event.cancelable)) {
    event.preventDefault();
    return;
  }
  happenings.leaving = true;
  // What the user approved for one document does not hold for the next.
  if (URL.parse(event.destination.url)?.origin === origin) handOver({ accept: false });
}

export function mayObject(): boolean {
  return acted || navigator.userActivation.hasBeenActive;
}

/**
 * Chrome's own beforeunload dialog cannot be answered without DevTools. So the page is asked beforehand whether it
 * would object, the step's answer decides, and the real event is muted.
 */
export function mayLeave(canStay: boolean): boolean {
  if (!mayObject()) return true;
  const question = document.createEvent('BeforeUnloadEvent');
  question.initEvent('beforeunload', false, true);
  const objects = !dispatchEvent(question) || question.returnValue !== '';
  const leaves = !objects || !canStay || watch?.answer.accept === true;
  if (objects) happenings.dialogs.push({ kind: 'beforeunload', message: '', accepted: leaves });
  if (leaves) command({ do: 'leave' });
  return leaves;
}

/** Keeps the hooks on and a hidden page running, if this call has acted here. */
function keepWatching(callId: string, caused: boolean): void {
  if (callId !== watch?.callId) return;
  if (hooks) renewLease();
  else arm();
  command({ do: 'tick', caused });
  if (document.hidden) finishAnimations();
  announceFocus();
}

export async function probe({ callId, caused }: { callId: string; caused: boolean }): Promise<Activity> {
  const start = performance.now();
  await nextTask();
  const busy = performance.now() - start > BUSY_MS;
  pending = IDLE;
  keepWatching(callId, caused);
  await nextTask();
  const { timers, ...rest } = pending;
  return {
    ...rest,
    promises: timers.length > 0 && changed && (promisesMore(changing.keys()) || showsLoading()),
    ...takeHappenings(),
    quietMs: performance.now() - lastChange,
    changed,
    animating: document.readyState !== 'loading' && isAnimating(),
    rendering: busy || (!document.hidden && framePending),
    nextTimerMs: timers.length > 0 ? timers.reduce((a, b) => Math.min(a, b)) : undefined,
    readyState: document.readyState,
  };
}

/** What kept the page from settling is not waited for again. */
export function ignoreRestless(): void {
  for (const [node, count] of changing) if (count >= RESTLESS_CHANGES) restless.add(node);
}

function condition(): Pick<Finished, 'loading' | 'status'> {
  const [entry] = performance.getEntriesByType('navigation');
  return { loading: showsLoading(), status: entry instanceof PerformanceNavigationTiming ? entry.responseStatus : 0 };
}

export function finish({ callId, maxChars }: { callId: string; maxChars: number }): Finished {
  if (callId !== watch?.callId) return { ...nothing(), changes: '', ...condition() };
  release();
  // The document stayed after all, as it does for a download.
  takeHandover();
  const changes = before && maxChars > 0 ? changesSince(before, maxChars) : '';
  before?.stop();
  before = undefined;
  watch = undefined;
  const selected = place && !isSamePlace(place) ? selectedText() : undefined;
  place = undefined;
  const lost = fills ? lostFill() : undefined;
  forgetFills();
  return { ...takeHappenings(), changes, selected, lost, ...condition() };
}
