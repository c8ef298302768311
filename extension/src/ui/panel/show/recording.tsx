import { signal, useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { Switch } from '../../shared/controls.tsx';
import { t } from '../../shared/text.ts';
import { changeSettings } from '../../shared/worker.ts';
import type { FinishedTask, PanelProps } from '../parts.ts';
import { type TaskVideo, VIDEO_CHANNEL, videoOf } from './videos.ts';

const videosStored = signal(0);
new BroadcastChannel(VIDEO_CHANNEL).onmessage = (): unknown => videosStored.value++;

export function RecordSwitch({ view }: PanelProps): VNode {
  const set = (recordTasks: boolean): unknown => changeSettings({ recordTasks });
  return (
    <Switch
      label={t('recordTasks')}
      hint={t('recordTasksHint')}
      on={view.consent.settings.recordTasks}
      onChange={set}
    />
  );
}

function Player({ video, endedAt }: { video: Blob; endedAt: number }): VNode {
  const url = useSignal<string | undefined>(undefined);
  useEffect(() => {
    const made = URL.createObjectURL(video);
    url.value = made;
    return () => URL.revokeObjectURL(made);
  }, [video]);
  const name = `tabduct-${new Date(endedAt).toISOString().slice(0, 19).replaceAll(':', '-')}.mp4`;
  return (
    <div class="task-video">
      <video src={url.value} aria-label={t('showVideo')} controls muted preload="metadata" />
      <a href={url.value} download={name}>
        {t('showSaveVideo')}
      </a>
    </div>
  );
}

export function TaskRecording({ chatId, task: { endedAt } }: PanelProps & { task: FinishedTask }): VNode | null {
  const found = useSignal<TaskVideo | undefined>(undefined);
  useEffect(() => {
    found.value = undefined;
    // Once found it is not set again, which would rewind the player. Nor by a read for the task shown before.
    let isWanted = true;
    const unsubscribe = videosStored.subscribe(async () => {
      const stored = chatId && isWanted && (await videoOf(chatId, endedAt));
      if (stored && isWanted) [found.value, isWanted] = [stored, false];
    });
    return () => {
      isWanted = false;
      unsubscribe();
    };
  }, [chatId, endedAt]);
  if (!found.value) return null;
  const { video, failure } = found.value;
  if (video) return <Player video={video} endedAt={endedAt} />;
  return <p class="hint">{failure === undefined ? t('showNoVideo') : t('showVideoFailed', failure)}</p>;
}
