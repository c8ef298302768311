import { chatAgentId } from '../../../../protocol/agents.ts';
import type { ChatInfo } from '../../../../protocol/generated/chat-types.ts';
import { deleteVideos, keepVideo, VIDEO_CHANNEL } from '../../ui/panel/show/videos.ts';
import type { WorkerState } from '../state/state.ts';
import type { Recording } from './recording.ts';
import { endRecording, startTaskRecording } from './recordings.ts';

/** With the panel's switch on, records each task that the user sends from this browser, for the panel's player. */
export function recordTasks(state: WorkerState): void {
  /** By chat. A task that found no room among the recordings has none. */
  const tasks = new Map<string, Recording | undefined>();
  const panels = new BroadcastChannel(VIDEO_CHANNEL);

  const begin = ({ id, agent, kind, page }: ChatInfo): void => {
    const isHere = page?.tabId !== undefined && state.chromeIdOf(page.tabId) !== undefined;
    if (tasks.has(id) || kind !== 'panel' || !page?.tabId || !isHere || !state.consent.current.settings.recordTasks)
      return;
    tasks.set(id, startTaskRecording({ agent: { id: chatAgentId(id), name: agent }, tabId: page.tabId }));
  };
  const end = async (chatId: string, endedAt?: number): Promise<void> => {
    const recording = tasks.get(chatId);
    if (!tasks.delete(chatId)) return;
    const take = endedAt === undefined ? undefined : await recording?.finish().catch(() => undefined);
    if (recording) await endRecording(recording);
    if (endedAt === undefined) return;
    await keepVideo(chatId, endedAt, { video: take?.video });
    panels.postMessage(chatId);
  };
  const dropAll = (): void => {
    for (const chatId of tasks.keys()) void end(chatId);
  };

  state.link.onChatNotice(({ name, params }) => {
    if (name === 'chats/changed' && params.info.state === 'running') begin(params.info);
    if (name === 'chats/ended') void end(params.info.id, params.info.updated);
    if (name === 'chats/deleted') void end(params.chatId).then(() => deleteVideos(params.chatId));
    if (name === 'chat/lost') dropAll();
  });
  state.link.onChange(() => state.link.status.state === 'connected' || dropAll());
  state.consent.onChange(({ after }) => after.settings.recordTasks || dropAll());
}
