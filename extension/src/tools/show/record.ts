import type { ErrorCode } from '../../../../protocol/generated/types.ts';
import type { TabTool } from '../../worker/handles.ts';

const STARTED = {
  running: 'You are recording this tab already.',
  devtools: 'Recording. Call record with action "stop" for the file.',
  'in front':
    'Recording. Without DevTools it takes two pictures a second, and only while the tab is in front. Call record with action "stop" for the file.',
};

const GAPS: Partial<Record<ErrorCode, string>> = {
  TAB_HELD: 'the user had taken over',
  TAB_PAUSED: 'the tab was on a site that is not shared',
  TAB_NOT_FOUND: 'the tab was on a site that is not shared',
  NOT_ALLOWED: 'the tab was on a site for which screenshots are switched off',
  WAKE_NOT_ALLOWED: 'the tab was hidden and DevTools was not allowed',
  NOT_VISIBLE: 'the tab was hidden and DevTools was not allowed',
  DIALOG_OPEN: 'a dialog was open',
  TIMEOUT: 'the page was busy, or a place that must be masked was moving',
  INTERNAL: 'a picture could not be taken or encoded',
};

const CUTS = {
  limit: 'It ended early, at the limit of 10 minutes of video, 100 MB or one hour.',
  user: 'The user stopped it. Do not record again unasked.',
};

export const record: TabTool<'record'> = async ({ action }, tab) => {
  if (action === 'start') return STARTED[await tab.startRecording()];
  const { path, bytes, width, height, seconds, ranSeconds, gaps, cutBy } = await tab.stopRecording();
  const causes = new Set(gaps.flatMap((code) => GAPS[code] ?? []));
  return [
    `Saved ${bytes} bytes to ${path}`,
    `H.264 MP4, ${width}x${height}, ${seconds.toFixed(1)} s of video from ${ranSeconds.toFixed(1)} s.`,
    causes.size > 0 && `Nothing was recorded while ${[...causes].join('; or while ')}.`,
    cutBy && CUTS[cutBy],
  ]
    .filter(Boolean)
    .join('\n');
};
