import { chatAgentId } from '../../../../protocol/agents.ts';
import type { ChatInfo } from '../../../../protocol/generated/chat-types.ts';
import { messageOf } from '../../../../protocol/wire/errors.ts';
import { deleteVideos, keepVideo, VIDEO_CHANNEL } from '../../ui/panel/show/videos.ts';
import type { WorkerState } from '../state/state.ts';
import { ERRAND, type Viewer } from './errand.ts';
import type { Recording } from './recording.ts';
import { endRecording, startTaskRecording } from './recordings.ts';

interface Task {
  /** It has been to a tab of this browser. */
  hasBegun: boolean;
  /** There is none if it found no room among the recordings, or the user discarded it. */
  recording?: Recording;
}

/** By the id of the chat's agent. */
const tasks = new Map<string, Task>();

/** A task's recording begins in the first tab that its agent uses, and goes with it to each other one. */
export function followAgent(viewer: Viewer): void {
  const task = tasks.get(viewer.agent.id);
  if (!task || viewer.agent.conversation === ERRAND) return;
  if (task.hasBegun) task.recording?.moveTo(viewer);
  else {
    task.hasBegun = true;
    task.recording = startTaskRecording(viewer, () => {
      if (task.recording) void endRecording(task.recording);
      task.recording = undefined;
    });
  }
}

/** With the panel's switch on, records each task that the user sends, for the panel's player. */
export function recordTasks(state: WorkerState): void {
  const panels = new BroadcastChannel(VIDEO_CHANNEL);
  /** By chat: the video that is being finished, which a deletion has to wait for. */
  const endings = new Map<string, Promise<void>>();

  const begin = ({ id, agent: name, kind, page }: ChatInfo): void => {
    const agent = { id: chatAgentId(id), name };
    if (tasks.has(agent.id) || kind !== 'panel' || !state.consent.current.settings.recordTasks) return;
    tasks.set(agent.id, { hasBegun: false });
    const chromeId = page?.tabId === undefined ? undefined : state.chromeIdOf(page.tabId);
    if (page?.tabId && chromeId !== undefined) followAgent({ agent, tabId: page.tabId, chromeId });
  };
  const end = async (chatId: string, endedAt?: number): Promise<void> => {
    const { hasBegun, recording } = tasks.get(chatAgentId(chatId)) ?? {};
    tasks.delete(chatAgentId(chatId));
    if (!hasBegun) return;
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
    for (const { recording } of tasks.values()) if (recording) void endRecording(recording);
    tasks.clear();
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
