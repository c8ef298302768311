import { kindOf } from '../../../../protocol/agents.ts';
import { ToolError } from '../../../../protocol/errors.ts';
import { siteOf } from '../../consent/origins.ts';
import type { Link, OutputFile } from '../link/contract.ts';
import type { WorkerState } from '../state/state.ts';
import type { Viewer } from './errand.ts';
import { Recording, type Take } from './recording.ts';

export type Saved = Omit<Take, 'video'> & { path: string };

/** Of each of the two kinds. */
const MAX_RECORDINGS = 3;

const byAgents = new Set<Recording>();
/** Those of the panel's tasks. No agent can stop or read one. */
const ofTasks = new Set<Recording>();
/** By tab and agent: what `stop` is to say of a recording that ended without it. */
const ended = new Map<string, Promise<Saved>>();
const link = Promise.withResolvers<Link>();

const keyOf = ({ chromeId, agent }: Viewer): string => `${chromeId} ${agent.id}`;

/** The recordings that show a step. */
export function recordingsOf({ agent, tabId }: Viewer): Recording[] {
  const all = [...byAgents, ...[...ofTasks].filter(({ viewer }) => viewer.agent.id === agent.id)];
  return all.filter(({ viewer }) => viewer.tabId === tabId);
}

export function ownRecording(own: Viewer): Recording | undefined {
  return [...byAgents].find(({ viewer }) => keyOf(viewer) === keyOf(own));
}

export function claimEnded(viewer: Viewer): Promise<Saved> | undefined {
  const outcome = ended.get(keyOf(viewer));
  ended.delete(keyOf(viewer));
  return outcome;
}

/** Throws if the first picture cannot be taken or encoded. */
export async function startRecording(viewer: Viewer): Promise<Recording> {
  if (byAgents.size >= MAX_RECORDINGS) {
    throw new ToolError('BUSY', `${MAX_RECORDINGS} recordings are running.`, 'Stop one first.', 'not_started');
  }
  const recording: Recording = new Recording(viewer, (keep) =>
    keep ? putAway(recording) : throwAway(recording, 'The user stopped the recording, and threw it away.'),
  );
  byAgents.add(recording);
  try {
    await recording.capture();
  } catch (error) {
    await endRecording(recording);
    throw error;
  }
  ended.delete(keyOf(viewer));
  recording.start();
  return recording;
}

/** It begins with the first picture that can be taken. */
export function startTaskRecording(viewer: Viewer, onDiscarded: () => void): Recording | undefined {
  if (ofTasks.size >= MAX_RECORDINGS) return undefined;
  const recording = new Recording(viewer, (keep) => keep || onDiscarded());
  ofTasks.add(recording);
  recording.start();
  return recording;
}

export async function endRecording(recording: Recording): Promise<void> {
  if (byAgents.delete(recording) || ofTasks.delete(recording)) await recording.discard();
}

export function fileOf({ url }: Recording, video: Blob): OutputFile {
  return { label: siteOf(url), type: 'mp4', data: video };
}

function leaveForAgent({ viewer }: Recording, outcome: Promise<Saved>): void {
  outcome.catch(() => undefined);
  ended.set(keyOf(viewer), outcome);
}

/** Saves it at once, since its agent may never come back for it. */
function putAway(recording: Recording): void {
  byAgents.delete(recording);
  const saved = recording
    .finish()
    .then(async ({ video, ...take }) => ({
      ...take,
      path: await (await link.promise).saveFile(fileOf(recording, video)),
    }))
    .finally(() => recording.discard());
  leaveForAgent(recording, saved);
}

function throwAway(recording: Recording, cause: string): void {
  void endRecording(recording);
  leaveForAgent(recording, Promise.reject(new ToolError('NOT_ALLOWED', cause, 'Do not record again unasked.')));
}

/** A revoke throws an agent's recording away. A tab that closes leaves its file, which nobody could ask for any more. */
export function followRecordedTabs(state: WorkerState): void {
  link.resolve(state.link);
  state.consent.onChange(({ cause }) => {
    for (const recording of byAgents) {
      const { viewer, url } = recording;
      if (!url) continue;
      const access = state.consent.access(viewer.agent.id, { id: viewer.chromeId, url });
      if (access.state === 'hidden') void (cause === 'tab_closed' ? putAway(recording) : endRecording(recording));
      else if (!access.share.screenshots)
        throwAway(recording, 'The user switched screenshots off, which threw the recording away.');
    }
  });
  state.link.onChange(() => {
    const { status, agents } = state.link;
    for (const recording of byAgents) {
      const { id } = recording.viewer.agent;
      const isRevoked =
        status.state === 'connected' && kindOf(id) === 'client' && !agents.some((each) => each.id === id);
      if (isRevoked) void endRecording(recording);
    }
  });
  // Under Share Everything, a tab that closes changes no consent.
  chrome.tabs.onRemoved.addListener((chromeId) => {
    for (const recording of byAgents) if (recording.viewer.chromeId === chromeId) putAway(recording);
    for (const key of ended.keys()) if (key.startsWith(`${chromeId} `)) ended.delete(key);
  });
}
