import { type ReadonlySignal, signal } from '@preact/signals';
import type { Settings } from '../../consent/state.ts';
import type { UserChange } from '../../consent/user-changes.ts';
import type { Command, Feeds, Reply } from '../contract.ts';
import { oneLine, t } from './text.ts';

const RECONNECT_MS = 250;

/** What went wrong with the last command, for the screen to show. */
export const problem = signal<string | undefined>(undefined);

/** Hears what the worker sends on a port, through the worker's restarts too. */
export function listen<Message>(name: string, listener: (message: Message) => void): void {
  const port = chrome.runtime.connect({ name });
  port.onMessage.addListener(listener);
  port.onDisconnect.addListener(() => setTimeout(() => listen(name, listener), RECONNECT_MS));
}

/** Follows one of the worker's feeds. */
export function follow<Name extends keyof Feeds>(name: Name): ReadonlySignal<Feeds[Name] | undefined> {
  const latest = signal<Feeds[Name] | undefined>(undefined);
  listen<Feeds[Name]>(name, (value) => {
    latest.value = value;
  });
  return latest;
}

export function ask(command: Command): Promise<Reply> {
  return chrome.runtime.sendMessage({ command }).catch((error: Error) => ({ error: error.message }));
}

/** For what the user did, so that a failure is shown. */
export async function send(command: Command): Promise<Reply> {
  problem.value = undefined;
  const reply = await ask(command);
  if (reply.error) problem.value = reply.error;
  else if (reply.unanswered?.length) problem.value = t('unanswered', reply.unanswered.map(oneLine).join(', '));
  return reply;
}

export function change(userChange: UserChange): Promise<Reply> {
  return send({ type: 'change', change: userChange });
}

export function changeSettings(settings: Partial<Settings>): Promise<Reply> {
  return change({ type: 'settings', settings });
}
