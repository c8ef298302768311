import { ToolError } from '../../../../protocol/errors.ts';
import { keepDrawing } from '../capture/devtools.ts';
import { getTab } from '../tabs.ts';
import { attachHooks, detachListeners, emit, onDebuggerEvent } from './events.ts';
import { DebugSession } from './session.ts';

/** How long the debugger, and so Chrome's banner, stays after the last call. */
const LINGER_MS = 20_000;
const BANNER_MS = 300;

interface Attachment {
  session: DebugSession;
  ready: Promise<DebugSession>;
  /** The set-up of the frames that were found so far. */
  frames: Set<Promise<unknown>>;
  leases: number;
  timer?: number;
}

export interface Lease {
  /** Rejects with DEVTOOLS_UNAVAILABLE. */
  session: Promise<DebugSession>;
  release(): void;
}

const attachments = new Map<number, Attachment>();
let banner = Promise.withResolvers<void>();

/** Keeps the debugger on the tab until `release`, and for 20 s more. All calls on a tab share one session. */
export function leaseDebugger(chromeId: number): Lease {
  const attachment = attachments.get(chromeId) ?? attach(chromeId);
  clearTimeout(attachment.timer);
  attachment.leases++;
  const release = (): void => {
    if (--attachment.leases > 0 || attachment.session.ended) return;
    attachment.timer = setTimeout(() => leave(attachment), LINGER_MS);
  };
  return { session: attachment.ready, release };
}

/** The tab's session, if the debugger is there already. */
export function attachedSession(chromeId: number): DebugSession | undefined {
  return attachments.get(chromeId)?.session;
}

/** Chrome's banner slides in after the first attachment, and takes 56 px from the viewport of each tab in front. */
export function bannerSettled(): Promise<unknown> {
  return banner.promise;
}

export function attachedTabs(): number[] {
  return [...attachments.keys()];
}

export function detachDebugger(chromeId: number): void {
  if (forget(chromeId, false)) chrome.debugger.detach({ tabId: chromeId }).catch(() => {});
}

async function leave(attachment: Attachment): Promise<void> {
  const { session } = attachment;
  // Chrome dismisses a background tab's dialog by itself, but not one that opened under the debugger.
  if (session.dialog && !(await getTab(session.chromeId))?.active) {
    await session.send('Page.handleJavaScriptDialog', { accept: false }).catch(() => {});
  }
  if (attachment.leases === 0 && !session.ended) detachDebugger(session.chromeId);
}

function attach(chromeId: number): Attachment {
  const session = new DebugSession(chromeId);
  const frames = new Set<Promise<unknown>>();
  if (attachments.size === 0) {
    banner = Promise.withResolvers();
    setTimeout(banner.resolve, BANNER_MS);
  }
  const connect = async (): Promise<DebugSession> => {
    try {
      await chrome.debugger.attach({ tabId: chromeId }, '1.3');
      await Promise.all([
        // The page then counts as visible and focused: it thaws, draws frames and takes input. No window is raised.
        session.send('Emulation.setFocusEmulationEnabled', { enabled: true }),
        // A dialog can be answered only if this ran before it opened.
        session.send('Page.enable'),
        // Without this, a hidden tab's frames slow down to one a second.
        keepDrawing(session).catch(() => {}),
        setUp(session),
      ]);
      // Each frame's set-up may add those of its own frames, which this loop then reaches too.
      for (const frame of frames) await frame;
      return session;
    } catch (error) {
      if (!session.ended) detachDebugger(chromeId);
      throw error instanceof ToolError ? error : cannotAttach(error);
    }
  };
  const attachment = { session, frames, leases: 0, ready: connect() };
  // A lease that only keeps the debugger there does not look at the outcome.
  attachment.ready.catch(() => {});
  attachments.set(chromeId, attachment);
  return attachment;
}

function setUp(session: DebugSession, sessionId?: string): Promise<unknown> {
  // Chrome attaches one level of frames at a time.
  const params = { autoAttach: true, flatten: true, waitForDebuggerOnStart: false, filter: [{ type: 'iframe' }] };
  return Promise.allSettled([
    session.send('Target.setAutoAttach', params, { sessionId }),
    ...attachHooks.map((hook) => hook(session, sessionId)),
  ]);
}

function forget(chromeId: number, byUser: boolean): boolean {
  const attachment = attachments.get(chromeId);
  if (!attachment) return false;
  attachments.delete(chromeId);
  clearTimeout(attachment.timer);
  const cause = byUser ? 'The user cancelled DevTools for this tab.' : 'DevTools left the tab during the call.';
  attachment.session.end(unavailable(cause));
  for (const listener of detachListeners) listener(chromeId, byUser);
  return true;
}

function cannotAttach(error: unknown): ToolError {
  const reason = error instanceof Error ? error.message : String(error);
  return unavailable(
    reason.includes('different extension')
      ? 'Chrome keeps DevTools out of this page while it holds a frame of another extension, such as a password manager.'
      : `Chrome refused DevTools on this tab: ${reason}`,
  );
}

function unavailable(cause: string): ToolError {
  return new ToolError('DEVTOOLS_UNAVAILABLE', cause, 'Go on without it: reading, and input without trusted, work.');
}

chrome.debugger.onEvent.addListener(({ tabId = -1, sessionId }, method, params) => {
  const session = attachedSession(tabId);
  if (session) emit(method, params, session, sessionId);
});
chrome.debugger.onDetach.addListener(({ tabId = -1 }, reason) => forget(tabId, reason === 'canceled_by_user'));

onDebuggerEvent('Target.attachedToTarget', ({ sessionId, targetInfo }, session) => {
  session.children.set(sessionId, targetInfo.targetId);
  const frames = attachments.get(session.chromeId)?.frames;
  const ready: Promise<unknown> = setUp(session, sessionId).then(() => frames?.delete(ready));
  frames?.add(ready);
});
onDebuggerEvent('Target.detachedFromTarget', ({ sessionId }, session) => session.children.delete(sessionId));
onDebuggerEvent('Page.frameResized', () => banner.resolve());
onDebuggerEvent('Page.javascriptDialogOpening', (dialog, session) => session.setDialog(dialog));
onDebuggerEvent('Page.javascriptDialogClosed', (_result, session) => session.setDialog(undefined));
