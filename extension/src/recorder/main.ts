import { Film, NoEncoder } from './film.ts';
import { type Order, type Progress, RECORDER_CHANNEL, type RecorderReply, type RecorderRequest } from './messages.ts';

const channel = new BroadcastChannel(RECORDER_CHANNEL);
const films = new Map<string, Film>();
let queue: Promise<void> = Promise.resolve();

async function run(id: string, order: Order): Promise<Progress> {
  if (order.do === 'show' && !films.has(id)) {
    const started = await Film.start(order.picture);
    films.set(id, started);
    return started.progress;
  }
  const film = films.get(id);
  if (!film) throw new Error('The recording has ended.');
  if (order.do === 'finish' || order.do === 'discard') films.delete(id);
  if (order.do === 'discard') await film.discard();
  else await film.hold(order.afterMs);
  if (order.do === 'show') await film.show(order.picture);
  if (order.do === 'point') await film.point(order.to, order.press);
  const video = order.do === 'finish' ? await film.finish() : undefined;
  return { ...film.progress, video };
}

// The worker has no VideoEncoder, so this offscreen document encodes for it, one order at a time.
channel.onmessage = ({ data: { id, film, order } }: MessageEvent<RecorderRequest>): void => {
  queue = queue
    .then(() => run(film, order))
    .then(
      (progress): RecorderReply => ({ id, progress }),
      (error: unknown): RecorderReply => ({ id, error: String(error), noEncoder: error instanceof NoEncoder }),
    )
    .then((reply) => channel.postMessage(reply));
};
