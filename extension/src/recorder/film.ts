import { BufferTarget, CanvasSource, canEncodeVideo, Mp4OutputFormat, Output, Quality } from 'mediabunny';
import type { Point } from '../page/act/types.ts';
import { ARROW } from '../page/show/arrow.ts';
import type { Progress } from './messages.ts';

const FRAMES_PER_SECOND = 15;
const MAX_SIZE = { width: 1920, height: 1080 };
const BITS_PER_PIXEL = 0.15;
const GLIDE_FRAMES = 5;
const PRESS_RADII = [8, 14, 20];

export class NoEncoder extends Error {}

/** An H.264 MP4 in the making. Its steady frame rate, frequent key frames and index at the front let any player seek. */
export class Film {
  private readonly output = new Output({
    format: new Mp4OutputFormat({ fastStart: 'in-memory' }),
    target: new BufferTarget(),
  });
  private readonly source: CanvasSource;
  private frames = 0;
  private bytes = 0;
  private cursor?: Point;

  private constructor(
    private readonly context: OffscreenCanvasRenderingContext2D,
    private picture: ImageBitmap,
    quality: Quality,
  ) {
    this.source = new CanvasSource(context.canvas, {
      codec: 'avc',
      quality,
      keyFrameInterval: 2,
      onEncodedPacket: ({ byteLength }) => (this.bytes += byteLength),
    });
    this.output.addVideoTrack(this.source, { frameRate: FRAMES_PER_SECOND });
  }

  static async start(first: Blob): Promise<Film> {
    const picture = await createImageBitmap(first);
    const scale = Math.min(1, MAX_SIZE.width / picture.width, MAX_SIZE.height / picture.height);
    // H.264 keeps one colour for each square of four pixels.
    const even = (side: number): number => Math.max(2, 2 * Math.round((side * scale) / 2));
    const [width, height] = [even(picture.width), even(picture.height)];
    const quality = new Quality({ bitrate: Math.ceil(width * height * FRAMES_PER_SECOND * BITS_PER_PIXEL) });
    if (!(await canEncodeVideo('avc', { width, height, quality }))) throw new NoEncoder();
    const context = new OffscreenCanvas(width, height).getContext('2d', { alpha: false });
    if (!context) throw new Error('Chrome gave no canvas to draw the video on.');
    const film = new Film(context, picture, quality);
    await film.output.start();
    return film;
  }

  get progress(): Progress {
    const { width, height } = this.context.canvas;
    return { width, height, seconds: this.frames / FRAMES_PER_SECOND, bytes: this.bytes };
  }

  async show(picture: Blob): Promise<void> {
    this.picture.close();
    this.picture = await createImageBitmap(picture);
  }

  /** Every picture gets at least one frame. */
  async hold(ms: number): Promise<void> {
    this.paint();
    const count = Math.max(1, Math.round((ms * FRAMES_PER_SECOND) / 1000));
    for (let frame = 0; frame < count; frame++) await this.addFrame();
  }

  async point(to: Point | undefined, press: boolean): Promise<void> {
    const from = this.cursor ?? { x: 0.5, y: this.picture.height / this.picture.width / 2 };
    this.cursor = to;
    if (!to) return;
    for (let frame = 1; frame <= GLIDE_FRAMES; frame++) {
      const part = 1 - (1 - frame / GLIDE_FRAMES) ** 2;
      this.cursor = { x: from.x + (to.x - from.x) * part, y: from.y + (to.y - from.y) * part };
      this.paint();
      await this.addFrame();
    }
    for (const radius of press ? PRESS_RADII : []) {
      this.paint(radius);
      await this.addFrame();
    }
  }

  async finish(): Promise<Blob> {
    this.picture.close();
    await this.output.finalize();
    const { buffer } = this.output.target;
    if (!buffer) throw new Error('The encoder gave no file.');
    return new Blob([buffer], { type: 'video/mp4' });
  }

  discard(): Promise<void> {
    this.picture.close();
    return this.output.cancel();
  }

  private addFrame(): Promise<void> {
    return this.source.add(this.frames++ / FRAMES_PER_SECOND, 1 / FRAMES_PER_SECOND);
  }

  /** A picture of another shape, after the window was resized, is fitted into the corner. */
  private paint(pressRadius?: number): void {
    const { context, picture, cursor } = this;
    const { width, height } = context.canvas;
    // The spare pixel of an even side does not count as room to grow into: that would blur the text.
    const scale = Math.min(1, width / picture.width, height / picture.height);
    context.reset();
    context.drawImage(picture, 0, 0, picture.width * scale, picture.height * scale);
    if (!cursor) return;
    context.translate(cursor.x * picture.width * scale, cursor.y * picture.width * scale);
    const size = Math.max(1, width / 1280);
    context.scale(size, size);
    context.lineWidth = 3;
    if (pressRadius) {
      context.strokeStyle = ARROW.fill;
      context.arc(0, 0, pressRadius, 0, 2 * Math.PI);
      context.stroke();
    }
    const arrow = new Path2D(ARROW.path);
    context.strokeStyle = ARROW.edge;
    context.fillStyle = ARROW.fill;
    context.lineJoin = 'round';
    context.stroke(arrow);
    context.fill(arrow);
  }
}
