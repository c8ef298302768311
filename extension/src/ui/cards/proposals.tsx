import type { VNode } from 'preact';
import { BUILTIN_AGENT } from '../../../../protocol/agents.ts';
import { siteOf } from '../../consent/origins.ts';
import type { Plan } from '../../schedules/schedule.ts';
import { Icon } from '../shared/icons.tsx';
import { oneLine, t } from '../shared/text.ts';
import { describeFirstRuns, describeWhen } from '../shared/when.ts';
import { Exact } from './exact.tsx';

export function ProposedSchedule({ plan }: { plan: Plan }): VNode {
  const { name, prompt, agent, when, sites, level } = plan;
  return (
    <>
      <dl class="values">
        <dt>{t('scheduleName')}</dt>
        <dd>
          <bdi>{oneLine(name)}</bdi>
        </dd>
        <dt>{t('scheduleWhen')}</dt>
        <dd>
          {describeWhen(when)}
          {when.kind === 'cron' && <p class="hint">{describeFirstRuns(when)}</p>}
        </dd>
        <dt>{t('scheduleSites')}</dt>
        <dd>{sites.map(siteOf).join(', ')}</dd>
        <dt>{t('level')}</dt>
        <dd>
          {t(`level_${level}`)}
          <p class="hint">{t(`scheduleLevel_${level}`)}</p>
        </dd>
        <dt>{t('scheduleAgent')}</dt>
        <dd>
          <bdi>{oneLine(agent)}</bdi>
        </dd>
      </dl>
      <ProposedTask task={prompt} agent={agent} />
    </>
  );
}

export function ProposedTask({ task, agent }: { task: string; agent: string }): VNode {
  return (
    <>
      <Exact text={task} />
      <AgentWarning agent={agent} />
    </>
  );
}

/** Sites and level bind an agent only in the browser. */
export function AgentWarning({ agent }: { agent: string }): VNode | null {
  if (agent === BUILTIN_AGENT) return null;
  return (
    <p class="warning">
      <Icon name="warning" />
      {t('delegateWarning')}
    </p>
  );
}
