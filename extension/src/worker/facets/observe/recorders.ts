import { EarlyHook } from '../../../browser/console/early-hook.ts';
import { ConsoleLog } from '../../../browser/console/log.ts';
import { Relays } from '../../../browser/console/relays.ts';
import { DownloadTracker } from '../../../browser/downloads/tracker.ts';
import { RequestActivity } from '../../../browser/network/activity.ts';
import { isVisible, type MaySee } from '../../../browser/network/addresses.ts';
import { Bodies } from '../../../browser/network/bodies.ts';
import { RequestEvents } from '../../../browser/network/events.ts';
import { Lineages, type Source } from '../../../browser/network/lineages.ts';
import { NetworkLog } from '../../../browser/network/log.ts';
import type { FromRelay } from '../../../page/observe/relay/messages.ts';
import type { TabWatcher, WatchPolicy } from '../../gate/guard.ts';

const MAX_SECRET_FIELDS = 200;

let policy: WatchPolicy | undefined;
const mayRecord =
  (chromeId: number): MaySee =>
  (topUrl, url) =>
    policy?.mayRecord(chromeId, topUrl, url) === true;
const lineages = new Lineages();

export const activity = new RequestActivity();
export const downloads = new DownloadTracker();
export const networkLog = new NetworkLog(lineages, mayRecord);
export const bodies = new Bodies(networkLog, lineages, mayRecord);
export const consoleLog = new ConsoleLog(lineages, mayRecord);
export const relays = new Relays();
export const earlyHook = new EarlyHook();
/** By tab, the names under which its forms send secret fields. */
export const secretFields = new Map<number, Set<string>>();

function hear(message: FromRelay, source: Source): void {
  const { tabId } = source;
  if ('lines' in message) consoleLog.fromPage(source, message.lines);
  if ('secretField' in message) {
    const names = secretFields.get(tabId) ?? new Set();
    if (names.size < MAX_SECRET_FIELDS) secretFields.set(tabId, names.add(message.secretField));
  }
  if ('download' in message) {
    const lineage = lineages.of(source);
    if (lineage && isVisible(mayRecord(tabId), lineage)) downloads.requestedByPage(tabId, message.download, message.at);
  }
}

function hookBeforeCommit({ tabId, type, url }: chrome.webRequest.OnBeforeRequestDetails): void {
  if (type === 'main_frame' && mayRecord(tabId)(url, url)) void earlyHook.want(tabId, url);
}

/** Feeds what is kept about the tabs that agents can read. */
export function startRecording(watchPolicy: WatchPolicy): TabWatcher {
  policy = watchPolicy;
  const requests = new RequestEvents([activity, downloads, networkLog, { started: hookBeforeCommit }]);
  for (const each of [lineages, downloads, bodies, consoleLog]) each.listen();
  relays.listen(hear);
  void earlyHook.sync();
  return {
    start(chromeId: number): void {
      for (const each of [lineages, requests, downloads, consoleLog, relays]) each.follow(chromeId);
    },
    document(
      chromeId: number,
      { documentId, frameId, url }: { documentId: string; frameId: number; url: string },
    ): void {
      relays.install(chromeId, documentId);
      if (frameId !== 0) return;
      activity.replacedBy(chromeId, documentId);
      void earlyHook.want(chromeId, url);
    },
    // Requests are still heard, and each is refused by the policy, so that the one that brings the tab back is kept.
    suspend(chromeId: number): void {
      downloads.suspend(chromeId);
      consoleLog.suspend(chromeId);
      relays.leave(chromeId);
    },
    drop(chromeId: number): void {
      requests.leave(chromeId);
      relays.leave(chromeId);
      secretFields.delete(chromeId);
      for (const each of [lineages, activity, downloads, networkLog, bodies, consoleLog, earlyHook])
        each.drop(chromeId);
    },
  };
}
