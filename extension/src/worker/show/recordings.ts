import { kindOf } from '../../../../protocol/agents.ts';
import { ToolError } from '../../../../protocol/errors.ts';
import { siteOf } from '../../consent/origins.ts';
import type { OutputFile } from '../link/contract.ts';
import type { WorkerState } from '../state/state.ts';
import type { Viewer } from './errand.ts';
import { Recording, type Take } from './recording.ts';

/** Of each of the two kinds. */
const MAX_RECORDINGS = 3;

/** The recordings that agents started, each with its tab. */
const byAgents = new Map<Recording, number>();
/** Those of the panel's tasks. No agent can stop or read one. */
const ofTasks = new Set<Recording>();

/** The recordings that show a step. A task's recording goes with its agent from tab to tab. */
export function recordingsOf({ agent, tabId }: Viewer): Recording[] {
  return [
    ...[...byAgents.keys()].filter(({ viewer }) => viewer.tabId === tabId),
    ...[...ofTasks].filter(({ viewer }) => viewer.agent.id === agent.id),
  ];
}

export function ownRecording({ agent, tabId }: Viewer): Recording | undefined {
  return [...byAgents.keys()].find(({ viewer }) => viewer.tabId === tabId && viewer.agent.id === agent.id);
}

/** Throws if the first picture cannot be taken or encoded. */
export async function startRecording(viewer: Viewer, chromeId: number): Promise<Recording> {
  if (byAgents.size >= MAX_RECORDINGS) {
    throw new ToolError('BUSY', `${MAX_RECORDINGS} recordings are running.`, 'Stop one first.', 'not_started');
  }
  const recording = new Recording(viewer);
  byAgents.set(recording, chromeId);
  try {
    await recording.capture();
  } catch (error) {
    await endRecording(recording);
    throw error;
  }
  recording.start();
  return recording;
}

/** It begins with the first picture that can be taken. */
export function startTaskRecording(viewer: Viewer): Recording | undefined {
  if (ofTasks.size >= MAX_RECORDINGS) return undefined;
  const recording = new Recording(viewer);
  ofTasks.add(recording);
  recording.start();
  return recording;
}

export async function endRecording(recording: Recording): Promise<void> {
  if (byAgents.delete(recording) || ofTasks.delete(recording)) await recording.discard();
}

export function fileOf({ url }: Recording, { video }: Take): OutputFile {
  return { label: siteOf(url), type: 'mp4', data: video };
}

/** A revoke throws an agent's recording away. A tab that closes leaves its file, which nobody could ask for any more. */
export function followRecordedTabs(state: WorkerState): void {
  const saveAndEnd = async (recording: Recording): Promise<void> => {
    byAgents.delete(recording);
    await recording
      .finish()
      .then((take) => state.link.saveFile(fileOf(recording, take)))
      .catch(console.error);
    await recording.discard();
  };
  state.consent.onChange(({ cause }) => {
    for (const [recording, id] of byAgents) {
      const { viewer, url } = recording;
      if (!url || state.consent.access(viewer.agent.id, { id, url }).state !== 'hidden') continue;
      void (cause === 'tab_closed' ? saveAndEnd(recording) : endRecording(recording));
    }
  });
  state.link.onChange(() => {
    const { status, agents } = state.link;
    for (const recording of byAgents.keys()) {
      const { id } = recording.viewer.agent;
      const isRevoked =
        status.state === 'connected' && kindOf(id) === 'client' && !agents.some((each) => each.id === id);
      if (isRevoked) void endRecording(recording);
    }
  });
  // Under Share Everything, a tab that closes changes no consent.
  chrome.tabs.onRemoved.addListener((chromeId) => {
    for (const [recording, id] of byAgents) if (id === chromeId) void saveAndEnd(recording);
  });
}
