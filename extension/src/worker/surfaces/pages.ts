import type { Command, Feeds, Reply, View } from '../../ui/contract.ts';
import { relayRequest } from '../chat/relay.ts';
import { stopChats } from '../chat/stop.ts';
import { changeSaved, presets, secrets, viewSaved } from '../saved/stores.ts';
import { ongoing } from '../show/ongoing.ts';
import type { UserServices } from '../state/services.ts';
import type { Offers } from './offers.ts';
import { revokeEverywhere } from './shortcuts.ts';
import { throttled } from './throttle.ts';

const ACTIVITY_INTERVAL_MS = 250;

/** Chrome fills in the sender, so a content script, which shares the extension's id, cannot claim its origin. */
export function isOwnPage(sender: chrome.runtime.MessageSender | undefined): boolean {
  return (
    sender?.origin === location.origin &&
    sender.url?.startsWith(chrome.runtime.getURL('dist/ui/')) === true &&
    (sender.frameId ?? 0) === 0
  );
}

/** Answers the commands of the extension's own pages, and keeps those that are open up to date. */
export function servePages(ready: Promise<UserServices>, offers: Offers): void {
  chrome.runtime.onMessage.addListener((message: { command?: Command } | undefined, sender, respond) => {
    const command = message?.command;
    if (!command) return false;
    if (!isOwnPage(sender)) {
      respond({ error: 'Only Tabduct’s own pages can send commands.' } satisfies Reply);
      return false;
    }
    ready
      .then((services) => run(command, services, offers))
      .catch((error: unknown): Reply => ({ error: error instanceof Error ? error.message : String(error) }))
      .then(respond);
    return true;
  });

  const pushView = feed(ready, 'ui/view', (services) => viewOf(services, offers));
  const pushEvents = feed(ready, 'ui/activity', (services) => ({ events: services.activity() }), ACTIVITY_INTERVAL_MS);
  const pushBusy = feed(ready, 'ui/busy', (services) => [...services.busyTabs()], ACTIVITY_INTERVAL_MS);
  const pushSaved = feed(ready, 'ui/saved', viewSaved);
  for (const list of [secrets, presets]) list.onChange(pushSaved);
  offers.onChange(pushView);
  ongoing.onChange(pushView);
  ready.then((services) => {
    services.link.onChange(pushView);
    services.onChange('consent', pushView);
    services.onChange('cards', pushView);
    services.onChange('schedules', pushView);
    services.onChange('activity', pushEvents);
    services.onChange('activity', pushBusy);
  });
}

/** Returns the function that sends the current value to the feed's ports. With none open it does nothing. */
function feed<Name extends keyof Feeds>(
  ready: Promise<UserServices>,
  name: Name,
  read: (services: UserServices) => Feeds[Name],
  intervalMs?: number,
): () => void {
  const ports = new Set<chrome.runtime.Port>();
  const send = async (): Promise<void> => {
    const value = read(await ready);
    for (const port of ports) port.postMessage(value);
  };
  const push = intervalMs ? throttled(send, intervalMs) : send;
  chrome.runtime.onConnect.addListener((port) => {
    if (port.name !== name) return;
    if (!isOwnPage(port.sender)) return port.disconnect();
    ports.add(port);
    port.onDisconnect.addListener(() => ports.delete(port));
    send();
  });
  return () => {
    if (ports.size > 0) push();
  };
}

function viewOf(services: UserServices, offers: Offers): View {
  const { status, label, agents } = services.link;
  return {
    status,
    label,
    agents,
    consent: services.consent(),
    cards: services.cards(),
    ongoing: ongoing.list(),
    schedules: services.schedules(),
    offers: offers.list(),
  };
}

/** A Start that came while the chats were being stopped would find the link still up, and be lost. */
let lastStop: Promise<unknown> | undefined;

function stopWithChats<T>(services: UserServices, stop: () => Promise<T>): Promise<T> {
  const stopped = stopChats(services).then(stop);
  lastStop = stopped.catch(() => undefined);
  return stopped;
}

async function run(command: Command, services: UserServices, offers: Offers): Promise<Reply> {
  const { link } = services;
  const done = (): Reply => ({});
  switch (command.type) {
    case 'view':
      return { view: viewOf(services, offers) };
    case 'handle':
      return { handle: services.handleOf(command.tab) };
    case 'change':
      return services.change(command.change).then(done);
    case 'answer':
      return services.answer(command.card, command.answer).then(done);
    case 'schedule':
      return services.changeSchedule(command.change).then(done);
    case 'end_ongoing':
      ongoing.end(command.id, command.keep);
      return {};
    case 'dismiss_offer':
      offers.dismiss(command.tab);
      return {};
    case 'chat':
      return relayRequest(link, command);
    case 'saved':
      return changeSaved(command.change).then(done);
    case 'start':
      await lastStop;
      return link.start().then(done);
    case 'stop':
      return stopWithChats(services, () => link.stop()).then(done);
    case 'restart_hub':
      return link.restartHub().then(done);
    case 'set_label':
      return link.setLabel(command.label).then(done);
    case 'other_browsers':
      return { browsers: await link.otherBrowsers() };
    case 'stop_all':
      return { unanswered: await stopWithChats(services, () => link.stopAll()) };
    case 'revoke_everywhere':
      return { unanswered: await revokeEverywhere(services) };
    case 'silence_everywhere':
      await services.change({ type: 'settings', settings: { silent: command.silent } });
      return { unanswered: await link.controlOthers({ action: 'set_silent', silent: command.silent }) };
    case 'control_other':
      return { unanswered: await link.controlOthers(command.control, command.instanceId) };
  }
}
