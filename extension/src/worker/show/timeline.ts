/** No picture stays on screen for longer than this while nothing happens. */
export const MAX_STILL_MS = 1000;
/** Two pictures that take turns this often are a blinking caret. */
const BLINKS = 2;

const LIMITS = { bytes: 100 * 2 ** 20, videoSeconds: 600, runningMs: 3_600_000 };

export function isAtLimit(bytes: number, videoSeconds: number, runningMs: number): boolean {
  return bytes >= LIMITS.bytes || videoSeconds >= LIMITS.videoSeconds || runningMs >= LIMITS.runningMs;
}

/** Decides which pictures a recording keeps and for how long, which cuts its idle time. */
export class Timeline {
  private shown?: string;
  private before?: string;
  private returns = 0;

  constructor(private lastAt: number) {}

  /** Whether the picture is news. Equal pixels give equal bytes. */
  takes(picture: string): boolean {
    if (picture === this.shown) return false;
    if (picture !== this.before) this.returns = 0;
    else if (++this.returns > BLINKS) return false;
    [this.before, this.shown] = [this.shown, picture];
    return true;
  }

  /** What follows a step is never taken for blinking. */
  stepped(): void {
    this.returns = 0;
  }

  /** How long to hold what is on screen, before something that happens now. */
  advance(now: number): number {
    const ms = Math.min(now - this.lastAt, MAX_STILL_MS);
    this.lastAt = now;
    return ms;
  }

  isIdle(now: number): boolean {
    return now - this.lastAt > MAX_STILL_MS;
  }
}
