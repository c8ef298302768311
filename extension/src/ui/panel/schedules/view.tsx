import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import { siteOf } from '../../../consent/origins.ts';
import type { Schedule, ScheduleChange } from '../../../schedules/schedule.ts';
import { dueAt } from '../../../schedules/timing.ts';
import { Button } from '../../shared/controls.tsx';
import { oneLine, t } from '../../shared/text.ts';
import { describeRun, describeTime, describeWhen } from '../../shared/when.ts';
import { send } from '../../shared/worker.ts';
import type { PanelProps } from '../parts.ts';
import { openChat } from '../route.ts';
import { ScheduleForm } from './form.tsx';

const change = (wanted: ScheduleChange): unknown => send({ type: 'schedule', change: wanted });

export function Schedules({ view, tab }: PanelProps): VNode {
  const edited = useSignal<Schedule | 'new' | undefined>(undefined);
  if (edited.value) {
    const schedule = edited.value === 'new' ? undefined : edited.value;
    const close = (): unknown => (edited.value = undefined);
    return <ScheduleForm schedule={schedule} url={tab.url} filter={view.consent.settings.filter} onClose={close} />;
  }
  return (
    <>
      <p class="hint">{t('schedulesHint')}</p>
      {view.status.state === 'stopped' && view.schedules.length > 0 && <p class="notice">{t('scheduleNeedsStart')}</p>}
      {view.schedules.length > 0 && (
        <ul class="schedules">
          {view.schedules.map((schedule) => (
            <Row key={schedule.id} schedule={schedule} tab={tab.id} onEdit={() => (edited.value = schedule)} />
          ))}
        </ul>
      )}
      <p>
        <Button look="primary" onPress={() => (edited.value = 'new')}>
          {t('scheduleNew')}
        </Button>
      </p>
    </>
  );
}

function describeNext(schedule: Schedule): string {
  if (schedule.running) return t('scheduleRunning');
  if (!schedule.enabled) return t('scheduleOff');
  const next = dueAt(schedule);
  return next === undefined ? t('scheduleOver') : t('scheduleNext', describeTime(next));
}

function Row({ schedule, tab, onEdit }: { schedule: Schedule; tab: number; onEdit(): unknown }): VNode {
  const { id, enabled, when, sites, level, running, last } = schedule;
  const name = oneLine(schedule.name);
  const chatId = running?.chatId ?? last?.chatId;
  return (
    <li aria-label={name}>
      <div class="line">
        <h2 class="clip grow">
          <bdi>{name}</bdi>
        </h2>
        <input
          type="checkbox"
          class="switch"
          aria-label={t('scheduleEnable', name)}
          checked={enabled}
          onChange={(event) => change({ type: 'enable', id, enabled: event.currentTarget.checked })}
        />
      </div>
      <p>{describeWhen(when)}</p>
      <p class="hint">{t('scheduleTerms', t(`level_${level}`), sites.map(siteOf).join(', '))}</p>
      <p class="hint" aria-live="polite">
        {describeNext(schedule)}
      </p>
      {last && (
        <p class={(last.outcome === 'done' || last.outcome === 'stopped') && !last.refusals ? 'hint' : 'hint error'}>
          {t('scheduleLast', describeTime(last.startedAt), describeRun(last))} {oneLine(last.problem ?? '')}
        </p>
      )}
      {last?.webhookProblem && <p class="hint error">{oneLine(last.webhookProblem)}</p>}
      <div class="line actions">
        <Button onPress={() => change({ type: running ? 'stop' : 'run', id })}>
          {t(running ? 'scheduleStop' : 'scheduleRunNow')}
        </Button>
        {chatId && <Button onPress={() => openChat(tab, chatId)}>{t('scheduleOpenRun')}</Button>}
        <Button label={t('scheduleEditNamed', name)} onPress={onEdit}>
          {t('scheduleEdit')}
        </Button>
      </div>
    </li>
  );
}
