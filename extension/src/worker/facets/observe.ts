import type { TabGuard, TabWatcher, WatchPolicy } from '../gate/guard.ts';
import type { AskOptions, Page } from '../handles.ts';
import { type Camera, type CameraOptions, mayPicture, openCamera, shownMedia } from './observe/camera.ts';
import {
  type ConsoleMessage,
  type Log,
  type RequestBodies,
  type RequestDetail,
  type RequestSummary,
  readBodies,
  readConsole,
  readRequest,
  readRequests,
} from './observe/logs.ts';
import { lastShots, type Point, screenshotPoint } from './observe/points.ts';
import { startRecording } from './observe/recorders.ts';
import { lastResults, lastScriptResult, runScript, type Script, type ScriptEnd } from './observe/scripts.ts';
import { admitDownloads, type Downloads, downloadsOf, type Requests, requestsOf } from './observe/traffic.ts';

interface ObserveFacet {
  requests: Requests;
  downloads: Downloads;
  /** Makes the tab draw, or refuses. */
  camera(options: CameraOptions): Promise<Camera>;
  /** The addresses of the images and videos in `page` that may be pictured. Nothing when the filter excludes no site. */
  shownMedia(top: Page, page: Page, wholePage: boolean, options?: AskOptions): Promise<string[] | undefined>;
  /** Whether the filter allows the address of a picture, and each that it was seen to lead to. */
  mayPicture(top: Page, url: string): boolean;
  /** From the pixels of the last screenshot to CSS pixels in the top viewport. It may scroll the point into view. */
  screenshotPoint(x: number, y: number): Promise<Point>;
  /** These three give only what the agent may see, with credentials masked. */
  consoleMessages(): Promise<Log<ConsoleMessage>>;
  requestLog(): Promise<Log<RequestSummary>>;
  request(id: number): RequestDetail;
  lastScriptResult(code: string): string | undefined;
}

interface ObservePermitFacet {
  runScript(page: Page, script: Script): Promise<ScriptEnd>;
  requestBodies(id: number): Promise<RequestBodies>;
}

export function observeFacet(guard: TabGuard): ObserveFacet {
  return {
    requests: requestsOf(guard),
    downloads: downloadsOf(guard),
    camera: (options) => openCamera(guard, options),
    shownMedia: (top, page, wholePage, options) => shownMedia(guard, top, page, wholePage, options),
    mayPicture: (top, url) => mayPicture(guard, top, url),
    screenshotPoint: (x, y) => screenshotPoint(guard, x, y),
    consoleMessages: () => readConsole(guard),
    requestLog: () => readRequests(guard),
    request: (id) => readRequest(guard, id),
    lastScriptResult: (code) => lastScriptResult(guard, code),
  };
}

export function observePermitFacet(guard: TabGuard): ObservePermitFacet {
  admitDownloads(guard);
  return {
    runScript: (page, script) => runScript(guard, page, script),
    requestBodies: (id) => readBodies(guard, id),
  };
}

export function observeWatchers(policy: WatchPolicy): TabWatcher[] {
  const drop = (chromeId: number): void => {
    lastShots.drop(chromeId);
    lastResults.drop(chromeId);
  };
  return [startRecording(policy), { drop }];
}
