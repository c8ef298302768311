import { ToolError } from '../../../../protocol/errors.ts';
import type { ErrorCode } from '../../../../protocol/generated/types.ts';
import { fromBase64 } from '../../browser/base64.ts';
import { Encoder } from '../../browser/show/encoder.ts';
import type { Point } from '../../page/act/types.ts';
import type { Order, Progress } from '../../recorder/messages.ts';
import { screenshot } from '../../tools/observe/screenshot.ts';
import { errand, pause, type Viewer } from './errand.ts';
import { ongoing } from './ongoing.ts';
import { isAtLimit, MAX_STILL_MS, Timeline } from './timeline.ts';

const PACE_MS = { busy: 100, idle: 400 };
/** A step waits no longer than this for the picture of the page before it. */
const CATCH_UP_MS = 1500;
/** The last picture shows the outcome and may be the only one, so it is worth a longer wait. */
const LAST_PICTURE_MS = 10_000;

export interface Take extends Progress {
  video: Blob;
  /** How long the recording ran. */
  ranSeconds: number;
  /** Why pictures were missed. */
  gaps: ErrorCode[];
  /** What ended it before it was finished. */
  cutBy?: 'limit' | 'user';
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
  private listed = new AbortController();
  private cutBy?: Take['cutBy'];
  /** The last try gave no picture. */
  private isBlind = true;
  private take?: Promise<Take>;

  /** `onCut` hears that a limit or the user has ended it, and whether what it has is to be kept. */
  constructor(
    public viewer: Viewer,
    private readonly onCut: (keep: boolean) => void,
  ) {}

  /** No picture was to be had, and not through a fault. */
  get isEmpty(): boolean {
    return !this.progress && !this.gaps.has('INTERNAL');
  }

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
    this.list();
    this.running = this.run();
  }

  moveTo(viewer: Viewer): void {
    if (viewer.tabId === this.viewer.tabId) return;
    this.viewer = { ...viewer, agent: this.viewer.agent };
    this.list();
  }

  /** Adds the tab as it is now, and then the cursor's way to `to`. */
  async step(to: Point | undefined, press: boolean): Promise<void> {
    await this.catchUp(CATCH_UP_MS);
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

  private list(): void {
    this.listed.abort();
    this.listed = new AbortController();
    const { agent, chromeId: tab } = this.viewer;
    const until = AbortSignal.any([this.listed.signal, this.stopper.signal]);
    ongoing.add({ kind: 'recording', agent: agent.name, tab }, until, (keep) => this.cut('user', keep));
  }

  private cut(by: Take['cutBy'], keep: boolean): void {
    this.cutBy = by;
    this.stopper.abort();
    if (!keep || !this.take) this.onCut(keep);
  }

  private async develop(): Promise<Take> {
    await this.catchUp(LAST_PICTURE_MS);
    this.stopper.abort();
    await this.running;
    const ranSeconds = (performance.now() - this.startedAt) / 1000;
    const { video, ...progress } = await this.encoder.send({ do: 'finish', afterMs: MAX_STILL_MS });
    if (!video) throw new Error('The encoder gave no file.');
    return { ...progress, video, bytes: video.size, ranSeconds, gaps: [...this.gaps], cutBy: this.cutBy };
  }

  private catchUp(ms: number): Promise<void> {
    this.alarm.abort();
    return pause(AbortSignal.any([this.nextPicture.signal, this.stopper.signal]), ms);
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
      if (!this.stopper.signal.aborted && isAtLimit(bytes, seconds, began - this.startedAt)) this.cut('limit', true);
      const pace = this.timeline.isIdle(began) ? PACE_MS.idle : PACE_MS.busy;
      await pause(AbortSignal.any([this.alarm.signal, this.stopper.signal]), began + pace - performance.now());
    }
  }

  private async send(order: Order): Promise<void> {
    this.progress = await this.encoder.send(order);
  }
}
