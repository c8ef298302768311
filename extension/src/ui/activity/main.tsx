import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import type { AuditEvent } from '../../../../protocol/generated/types.ts';
import { Select } from '../shared/controls.tsx';
import { mount } from '../shared/mount.tsx';
import { Page } from '../shared/page.tsx';
import { WithCode } from '../shared/status.tsx';
import { oneLine, t } from '../shared/text.ts';
import { follow } from '../shared/worker.ts';

const COLUMNS = ['time', 'agent', 'what', 'where', 'outcome'] as const;
const TIME = new Intl.DateTimeFormat(t('language'), { timeStyle: 'medium' });

const activity = follow('ui/activity');

/** A grant to several agents names them all. */
function namesIn({ agent }: AuditEvent): string[] {
  return agent?.split(', ') ?? [];
}

/** The audit file's first word in the user's language. Error codes and the names of settings stay as they are there. */
function inWords(group: 'event' | 'level' | 'outcome', recorded: string): string {
  return recorded.replace(/^\w+/, (word) => chrome.i18n.getMessage(`${group}_${word}`) || word);
}

function Row({ event: { time, kind, action, agent, tabId, site, outcome } }: { event: AuditEvent }): VNode {
  const isFine = kind === 'grant' || outcome === 'ok' || outcome === 'approved';
  return (
    <tr>
      <td>
        <time dateTime={new Date(time).toISOString()} title={new Date(time).toLocaleString(t('language'))}>
          {TIME.format(time)}
        </time>
      </td>
      <td>
        <bdi>{oneLine(agent ?? (kind === 'grant' && site ? t('everyAgent') : ''))}</bdi>
      </td>
      <td>
        {kind !== 'call' && <span class={`chip ${kind}`}>{t(`kind_${kind}`)}</span>}{' '}
        {oneLine(kind === 'call' ? action : inWords('event', action))}
      </td>
      <td>
        <bdi>{site === '*' ? t('everyTab') : oneLine(site ?? '')}</bdi> <span class="hint">{tabId}</span>
      </td>
      <td class={isFine ? undefined : 'error'}>
        {outcome && inWords(kind === 'grant' ? 'level' : 'outcome', outcome)}
      </td>
    </tr>
  );
}

function ActivityScreen(): VNode {
  const tab = useSignal('');
  const agent = useSignal('');
  const events = activity.value?.events ?? [];
  // A chosen value stays in its list after its last event has aged out.
  const tabs = new Map([
    ['', t('allTabs')],
    [tab.value, tab.value || t('allTabs')],
  ]);
  for (const { tabId, site } of events)
    if (tabId && (site || !tabs.has(tabId))) tabs.set(tabId, oneLine(`${site ?? ''} (${tabId})`));
  const agents = new Set(['', agent.value, ...events.flatMap(namesIn)]);
  const shown = events.filter(
    (event) => [event.tabId, ''].includes(tab.value) && [...namesIn(event), ''].includes(agent.value),
  );
  return (
    <Page screen="activity">
      <p class="hint">
        <WithCode text={t('activityHint')} />
      </p>
      <p class="line filters">
        <Select
          aria-label={t('filterByTab')}
          value={tab.value}
          options={[...tabs]}
          onChange={(id) => (tab.value = id)}
        />
        <Select
          aria-label={t('filterByAgent')}
          value={agent.value}
          options={[...agents].map((name) => [name, oneLine(name) || t('everyAgent')])}
          onChange={(name) => (agent.value = name)}
        />
      </p>
      <div class="sheet">
        {shown.length === 0 ? (
          <p class="hint">{t(events.length === 0 ? 'noActivity' : 'noMatchingActivity')}</p>
        ) : (
          <table>
            <thead>
              <tr>
                {COLUMNS.map((column) => (
                  <th key={column}>{t(`column_${column}`)}</th>
                ))}
              </tr>
            </thead>
            <tbody>{shown.map((event, index) => <Row key={index} event={event} />).reverse()}</tbody>
          </table>
        )}
      </div>
    </Page>
  );
}

mount(ActivityScreen, t('activity'));
