import { MediaRedirects } from '../../../browser/capture/redirects.ts';
import { EarlyHook } from '../../../browser/console/early-hook.ts';
import { ConsoleLog } from '../../../browser/console/log.ts';
import { Relays } from '../../../browser/console/relays.ts';
import { DownloadLimit } from '../../../browser/downloads/limit.ts';
import { DownloadTracker } from '../../../browser/downloads/tracker.ts';
import { RequestActivity } from '../../../browser/network/activity.ts';
import { isVisible, type MaySee } from '../../../browser/network/addresses.ts';
import { Bodies } from '../../../browser/network/bodies.ts';
import { RequestEvents } from '../../../browser/network/events.ts';
import { Lineages, type Source } from '../../../browser/network/lineages.ts';
import { NetworkLog } from '../../../browser/network/log.ts';
import { SecretFields } from '../../../browser/network/secret-fields.ts';
import type { FromRelay } from '../../../page/observe/relay/messages.ts';
import type { TabWatcher, WatchPolicy } from '../../gate/guard.ts';

let policy: WatchPolicy | undefined;
const mayRecord =
  (chromeId: number): MaySee =>
  (topUrl, url) =>
    policy?.mayRecord(chromeId, topUrl, url) === true;
const lineages = new Lineages();

export const activity = new RequestActivity();
export const downloads = new DownloadTracker(reviewDownloadLimit);
export const downloadLimit = new DownloadLimit();
export const networkLog = new NetworkLog(lineages, mayRecord);
export const bodies = new Bodies(networkLog, lineages, mayRecord);
export const consoleLog = new ConsoleLog(lineages, mayRecord);
export const mediaRedirects = new MediaRedirects();
export const relays = new Relays();
export const earlyHook = new EarlyHook();
export const secretFields = new Map<number, SecretFields>();

/** Only a tab that has downloaded something can meet Chrome's limit. */
export function reviewDownloadLimit(chromeId: number): void {
  const origin = downloads.hasAny(chromeId) && lineages.of({ tabId: chromeId, frameId: 0 })?.[0];
  if (origin) void downloadLimit.review(chromeId, origin);
}

function hear(message: FromRelay, source: Source): void {
  const { tabId } = source;
  if ('lines' in message) consoleLog.fromPage(source, message.lines);
  if ('secretField' in message) {
    const fields = secretFields.get(tabId) ?? new SecretFields();
    secretFields.set(tabId, fields);
    fields.note(message.secretField.name, message.secretField.value);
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
  const requests = new RequestEvents([activity, downloads, networkLog, mediaRedirects, { started: hookBeforeCommit }]);
  for (const each of [lineages, downloads, bodies, consoleLog]) each.listen();
  relays.listen(hear);
  // An earlier run of the worker may have left its hook and its leave to download.
  void earlyHook.sync();
  downloadLimit.reset();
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
      consoleLog.enter(chromeId, documentId);
      activity.replacedBy(chromeId, documentId);
      void earlyHook.want(chromeId, url);
    },
    beforeLoad: (chromeId: number, url: string): Promise<void> => earlyHook.want(chromeId, url),
    popup: (chromeId: number, popupId: number): void => downloads.opened(chromeId, popupId),
    // Requests are still heard, and each is refused by the policy, so that the one that brings the tab back is kept.
    suspend(chromeId: number): void {
      downloads.suspend(chromeId);
      downloadLimit.drop(chromeId);
      consoleLog.suspend(chromeId);
      relays.leave(chromeId);
    },
    drop(chromeId: number): void {
      requests.leave(chromeId);
      relays.leave(chromeId);
      secretFields.delete(chromeId);
      mediaRedirects.drop(chromeId);
      for (const each of [lineages, activity, downloads, downloadLimit, networkLog, bodies, consoleLog, earlyHook])
        each.drop(chromeId);
    },
  };
}
