import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js';
import type { DebugSession } from './session.ts';

type Events = ProtocolMapping.Events;

/** `sessionId` is set for an out-of-process frame. */
type EventListener<Params> = (params: Params, session: DebugSession, sessionId?: string) => void;
type AttachHook = (session: DebugSession, sessionId?: string) => Promise<unknown>;
/** `byUser`: Cancel was pressed on Chrome's banner. */
type DetachListener = (chromeId: number, byUser: boolean) => void;

const eventListeners = new Map<string, EventListener<never>[]>();
export const attachHooks: AttachHook[] = [];
export const detachListeners: DetachListener[] = [];

/** Hears an event from every tab that the debugger is attached to. */
export function onDebuggerEvent<Name extends keyof Events>(name: Name, listener: EventListener<Events[Name][0]>): void {
  eventListeners.set(name, [...(eventListeners.get(name) ?? []), listener]);
}

/** Runs for the tab, before its session is handed out, and for each out-of-process frame. A failure is ignored. */
export function onDebuggerAttach(hook: AttachHook): void {
  attachHooks.push(hook);
}

export function onDebuggerDetach(listener: DetachListener): void {
  detachListeners.push(listener);
}

export function emit(name: string, params: unknown, session: DebugSession, sessionId?: string): void {
  for (const listener of eventListeners.get(name) ?? []) listener(params as never, session, sessionId);
}
