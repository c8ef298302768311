import { ToolError } from '../../../../protocol/errors.ts';
import {
  type Order,
  type Progress,
  RECORDER_CHANNEL,
  type RecorderReply,
  type RecorderRequest,
} from '../../recorder/messages.ts';

/** A crashed document answers nothing. */
const ANSWER_TIMEOUT_MS = 30_000;

let users = 0;
let documentReady: Promise<void> = Promise.resolve();

// There is none to close unless an earlier run of the worker left one.
const closeDocument = (): Promise<void> => chrome.offscreen.closeDocument().catch(() => undefined);

function openDocument(): Promise<void> {
  const justification = 'Encodes the recording of a tab as a video file.';
  return chrome.offscreen.createDocument({ url: 'dist/recorder.html', reasons: ['BLOBS'], justification });
}

function failed(cause: string): ToolError {
  return new ToolError('INTERNAL', `The video could not be encoded: ${cause}`, 'Start the recording again.');
}

function noEncoder(): ToolError {
  const next = 'Use screenshot, or record in a browser that has one, such as Chrome or Edge.';
  return new ToolError('NOT_ALLOWED', 'This browser was built without an H.264 encoder.', next, 'not_started');
}

/** One film in the offscreen document, which exists only while some film does. */
export class Encoder {
  private readonly film = crypto.randomUUID();
  private readonly channel = new BroadcastChannel(RECORDER_CHANNEL);

  constructor() {
    if (users++ === 0) documentReady = documentReady.then(closeDocument, closeDocument).then(openDocument);
  }

  async send(order: Order): Promise<Progress> {
    await documentReady;
    const request: RecorderRequest = { id: crypto.randomUUID(), film: this.film, order };
    const { promise, resolve, reject } = Promise.withResolvers<Progress>();
    const onReply = ({ data }: MessageEvent<RecorderReply | RecorderRequest>): void => {
      if (data.id !== request.id) return;
      if ('progress' in data) resolve(data.progress);
      if ('error' in data) reject(data.noEncoder ? noEncoder() : failed(data.error));
    };
    const timer = setTimeout(() => reject(failed('The encoder did not answer.')), ANSWER_TIMEOUT_MS);
    this.channel.addEventListener('message', onReply);
    this.channel.postMessage(request);
    return promise.finally(() => {
      clearTimeout(timer);
      this.channel.removeEventListener('message', onReply);
    });
  }

  /** Throws away what was not finished. */
  async close(): Promise<void> {
    await this.send({ do: 'discard' }).catch(() => undefined);
    this.channel.close();
    if (--users === 0) documentReady = documentReady.then(closeDocument, closeDocument);
  }
}
