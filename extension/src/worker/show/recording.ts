import { ToolError } from '../../../../protocol/errors.ts';
import type { ErrorCode } from '../../../../protocol/generated/types.ts';
import { fromBase64 } from '../../browser/base64.ts';
import { Encoder } from '../../browser/show/encoder.ts';
import type { Point } from '../../page/act/types.ts';
import type { Order, Progress } from '../../recorder/messages.ts';
import { screenshot } from '../../tools/observe/screenshot.ts';
import { errand, pause, type Viewer } from './errand.ts';
import { MAX_STILL_MS, Timeline } from './timeline.ts';

export const LIMITS = { bytes: 100 * 2 ** 20, videoSeconds: 600, runningMs: 3_600_000 };
const PACE_MS = { busy: 100, idle: 400 };
/** A step waits no longer than this for the picture of the page before it. */
const CATCH_UP_MS = 1500;

export interface Take extends Progress {
  video: Blob;
  /** How long the recording ran. */
  ranSeconds: number;
  /** Why pictures were missed. */
  gaps: ErrorCode[];
  reachedLimit: boolean;
}

/** Takes screenshots of a tab, each through the gate and with its masks, and hands those that differ to the encoder. */
export class Recording {
  /** Where the tab was for the last picture. */
  url = '';
  private readonly encoder = new Encoder();
  private readonly startedAt = performance.now();
  private readonly timeline = new Timeline(this.startedAt);
  private readonly stopper = new AbortController();
  private readonly gaps = new Set<ErrorCode>();
  private alarm = new AbortController();
  private nextPicture = new AbortController();
  private progress?: Progress;
  private running?: Promise<void>;
  private reachedLimit = false;
  /** The last try gave no picture. */
  private isBlind = true;
  private take?: Promise<Take>;

  constructor(public viewer: Viewer) {}

  async capture(): Promise<void> {
    const [image] = await errand(this.viewer, this.stopper.signal, async (tab, call) => {
      const { url } = await tab.info();
      await tab.preferDevtools();
      const output = await screenshot({}, tab, call);
      this.url = url;
      return output;
    });
    this.isBlind = false;
    if (typeof image !== 'object' || image.type !== 'image' || !this.timeline.takes(image.data)) return;
    const picture = new Blob([fromBase64(image.data)], { type: image.mimeType });
    await this.send({ do: 'show', picture, afterMs: this.timeline.advance(performance.now()) });
  }

  start(): void {
    this.running = this.run();
  }

  /** Adds that tab as it is now, and then the cursor's way to `to`. */
  async step(tabId: string, to: Point | undefined, press: boolean): Promise<void> {
    this.viewer = { ...this.viewer, tabId };
    await this.catchUp();
    // The cursor belongs on a picture of this moment.
    if (this.stopper.signal.aborted || this.isBlind) return;
    this.timeline.stepped();
    const afterMs = this.timeline.advance(performance.now());
    // A fault of the encoder shows when the recording is finished.
    this.send({ do: 'point', to, press, afterMs }).catch(() => undefined);
  }

  /** May be called again, when the file could not be saved. */
  finish(): Promise<Take> {
    this.take ??= this.develop();
    return this.take;
  }

  async discard(): Promise<void> {
    this.stopper.abort();
    await this.running;
    await this.encoder.close();
  }

  private async develop(): Promise<Take> {
    await this.catchUp();
    this.stopper.abort();
    await this.running;
    const ranSeconds = (performance.now() - this.startedAt) / 1000;
    const { video, ...progress } = await this.encoder.send({ do: 'finish', afterMs: MAX_STILL_MS });
    if (!video) throw new Error('The encoder gave no file.');
    return { ...progress, video, bytes: video.size, ranSeconds, gaps: [...this.gaps], reachedLimit: this.reachedLimit };
  }

  private catchUp(): Promise<void> {
    this.alarm.abort();
    return pause(AbortSignal.any([this.nextPicture.signal, this.stopper.signal]), CATCH_UP_MS);
  }

  private async run(): Promise<void> {
    while (!this.stopper.signal.aborted) {
      const [began, taken] = [performance.now(), this.nextPicture];
      this.nextPicture = new AbortController();
      this.alarm = new AbortController();
      await this.capture().catch((error: unknown) => {
        this.isBlind = true;
        if (!this.stopper.signal.aborted) this.gaps.add(ToolError.from(error).code);
      });
      taken.abort();
      const { bytes = 0, seconds = 0 } = this.progress ?? {};
      this.reachedLimit =
        bytes >= LIMITS.bytes || seconds >= LIMITS.videoSeconds || began - this.startedAt >= LIMITS.runningMs;
      if (this.reachedLimit) this.stopper.abort();
      const pace = this.timeline.isIdle(began) ? PACE_MS.idle : PACE_MS.busy;
      await pause(AbortSignal.any([this.alarm.signal, this.stopper.signal]), began + pace - performance.now());
    }
  }

  private async send(order: Order): Promise<void> {
    this.progress = await this.encoder.send(order);
  }
}
