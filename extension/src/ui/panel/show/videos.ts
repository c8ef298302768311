import { createStore, delMany, get, keys, set } from 'idb-keyval';

/** The worker says on this BroadcastChannel that it has stored a video. */
export const VIDEO_CHANNEL = 'task-videos';
export const KEPT_VIDEOS = 20;

/** The time at which the task ended comes first, so that the keys are in order of age. */
type Key = [endedAt: number, chatId: string];

/** It has neither when no picture could be taken. */
export interface TaskVideo {
  video?: Blob;
  /** Why the pictures could not be encoded or stored. */
  failure?: string;
}

/** The format's version is in the name. */
const store = createStore('task-videos-1', 'videos');

export async function keepVideo(chatId: string, endedAt: number, entry: TaskVideo): Promise<void> {
  await set([endedAt, chatId], entry, store);
  await delMany((await keys<Key>(store)).slice(0, -KEPT_VIDEOS), store);
}

export async function videoOf(chatId: string, endedAt: number): Promise<TaskVideo | undefined> {
  return get([endedAt, chatId], store);
}

export async function deleteVideos(chatId: string): Promise<void> {
  const own = (await keys<Key>(store)).filter(([, id]) => id === chatId);
  await delMany(own, store);
}
