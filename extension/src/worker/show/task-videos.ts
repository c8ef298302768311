import { chatAgentId } from '../../../../protocol/agents.ts';
import type { ChatInfo } from '../../../../protocol/generated/chat-types.ts';
import { messageOf } from '../../../../protocol/wire/errors.ts';
import { deleteVideos, keepVideo, VIDEO_CHANNEL } from '../../ui/panel/show/videos.ts';
import type { WorkerState } from '../state/state.ts';
import type { Recording } from './recording.ts';
import { endRecording, startTaskRecording } from './recordings.ts';

/** With the panel's switch on, records each task that the user sends from this browser, for the panel's player. */
export function recordTasks(state: WorkerState): void {
  /** By chat. A task has none if it found no room among the recordings, or the user discarded it. */
  const tasks = new Map<string, Recording | undefined>();
  const panels = new BroadcastChannel(VIDEO_CHANNEL);
  /** By chat: the video that is being finished, which a deletion has to wait for. */
  const endings = new Map<string, Promise<void>>();

  const begin = ({ id, agent, kind, page }: ChatInfo): void => {
    if (tasks.has(id) || kind !== 'panel' || !page?.tabId || !state.consent.current.settings.recordTasks) return;
    const chromeId = state.chromeIdOf(page.tabId);
    if (chromeId === undefined) return;
    const viewer = { agent: { id: chatAgentId(id), name: agent }, tabId: page.tabId, chromeId };
    const recording: Recording | undefined = startTaskRecording(viewer, () => {
      tasks.set(id, undefined);
      if (recording) void endRecording(recording);
    });
    tasks.set(id, recording);
  };
  const end = async (chatId: string, endedAt?: number): Promise<void> => {
    const recording = tasks.get(chatId);
    if (!tasks.delete(chatId)) return;
    if (endedAt === undefined) return recording && endRecording(recording);
    try {
      const take = await recording?.finish();
      await keepVideo(chatId, endedAt, { video: take?.video });
    } catch (error) {
      await keepVideo(chatId, endedAt, recording?.isEmpty ? {} : { failure: messageOf(error) });
    } finally {
      panels.postMessage(chatId);
      if (recording) await endRecording(recording);
    }
  };
  const dropAll = (): void => {
    for (const chatId of tasks.keys()) void end(chatId);
  };

  state.link.onChatNotice(({ name, params }) => {
    if (name === 'chats/changed' && params.info.state === 'running') begin(params.info);
    if (name === 'chats/ended') {
      const { id, updated } = params.info;
      endings.set(
        id,
        end(id, updated).finally(() => endings.delete(id)),
      );
    }
    if (name === 'chats/deleted')
      void Promise.allSettled([endings.get(params.chatId), end(params.chatId)]).then(() => deleteVideos(params.chatId));
    if (name === 'chat/lost') dropAll();
  });
  state.link.onChange(() => state.link.status.state === 'connected' || dropAll());
  state.consent.onChange(({ after }) => after.settings.recordTasks || dropAll());
}
