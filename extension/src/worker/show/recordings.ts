import { ToolError } from '../../../../protocol/errors.ts';
import { siteOf } from '../../consent/origins.ts';
import type { OutputFile } from '../link/contract.ts';
import type { WorkerState } from '../state/state.ts';
import type { Viewer } from './errand.ts';
import { Recording, type Take } from './recording.ts';

const MAX_RECORDINGS = 3;

/** The recordings that agents started, each with its tab. */
const running = new Map<Recording, number>();
/** Those that the user's own switch started. No agent can stop or read one. */
const usersOwn = new Map<Recording, number>();

export function recordingsOn(chromeId: number): Recording[] {
  return [...running, ...usersOwn].flatMap(([recording, tab]) => (tab === chromeId ? recording : []));
}

export function recordingOf({ agent, tabId }: Viewer): Recording | undefined {
  return [...running.keys()].find(({ viewer }) => viewer.tabId === tabId && viewer.agent.id === agent.id);
}

export async function startRecording(viewer: Viewer, chromeId: number, by: 'agent' | 'user'): Promise<Recording> {
  if (running.size + usersOwn.size >= MAX_RECORDINGS) {
    throw new ToolError('BUSY', `${MAX_RECORDINGS} recordings are running.`, 'Stop one first.', 'not_started');
  }
  const recording = new Recording(viewer);
  (by === 'agent' ? running : usersOwn).set(recording, chromeId);
  try {
    await recording.start();
  } catch (error) {
    await endRecording(recording);
    throw error;
  }
  return recording;
}

export async function endRecording(recording: Recording): Promise<void> {
  if (running.delete(recording) || usersOwn.delete(recording)) await recording.discard();
}

export function fileOf({ url }: Recording, { video }: Take): OutputFile {
  return { label: siteOf(url), type: 'mp4', data: video };
}

/** A revoke throws an agent's recording away. A tab that closes leaves its file, which nobody could ask for any more. */
export function followRecordedTabs(state: WorkerState): void {
  state.consent.onChange(({ cause }) => {
    for (const [recording, id] of running) {
      const { viewer, url } = recording;
      if (!url || state.consent.access(viewer.agent.id, { id, url }).state !== 'hidden') continue;
      if (cause === 'tab_closed') void saveAndEnd(recording);
      else void endRecording(recording);
    }
  });
  chrome.tabs.onRemoved.addListener((chromeId) => {
    for (const [recording, id] of running) if (id === chromeId) void saveAndEnd(recording);
  });

  async function saveAndEnd(recording: Recording): Promise<void> {
    if (!running.delete(recording)) return;
    await recording
      .finish()
      .then((take) => state.link.saveFile(fileOf(recording, take)))
      .catch(console.error);
    await recording.discard();
  }
}
