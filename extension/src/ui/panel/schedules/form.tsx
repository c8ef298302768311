import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { ChatAgent } from '../../../../../protocol/generated/chat-types.ts';
import type { SiteFilter } from '../../../consent/filter.ts';
import { isWeb, originOf, parseAddress } from '../../../consent/origins.ts';
import { faultOf, whenFault } from '../../../schedules/check.ts';
import {
  type Plan,
  type RunLevel,
  SCHEDULE_LIMITS,
  type Schedule,
  type ScheduleChange,
} from '../../../schedules/schedule.ts';
import { AgentWarning } from '../../cards/proposals.tsx';
import { Button, Choice } from '../../shared/controls.tsx';
import { oneLine, t } from '../../shared/text.ts';
import { describeFirstRuns } from '../../shared/when.ts';
import { send } from '../../shared/worker.ts';
import { attempt, request } from '../host.ts';
import { TimingFields, timingOf, whenOf } from './timing-fields.tsx';

const LEVELS = (['read', 'act', 'full'] as const).map((level): [RunLevel, string] => [level, t(`level_${level}`)]);

interface FormProps {
  /** Left out for a new one. */
  schedule?: Schedule;
  /** The address of the tab in front, whose site a new schedule starts with. */
  url: string;
  filter: SiteFilter;
  onClose(): unknown;
}

/** Saving is the user's approval of all that the form shows. */
export function ScheduleForm({ schedule, url, filter, onClose }: FormProps): VNode {
  const sites = schedule?.sites ?? (isWeb(parseAddress(url)) ? [originOf(url)] : []);
  const { name = '', prompt = '', agent = '', webhook = '' } = schedule ?? {};
  const fields = useSignal({ name, prompt, agent, webhook, sites: sites.join(', ') });
  const level = useSignal(schedule?.level ?? 'read');
  const timing = useSignal(timingOf(schedule?.when));
  const agents = useSignal<Pick<ChatAgent, 'name' | 'title'>[]>(agent ? [{ name: agent, title: agent }] : []);
  const fault = useSignal('');
  const isDeleting = useSignal(false);

  useEffect(() => {
    void attempt(async () => {
      const list = await request('agents/list', {});
      const offered = list.agents.filter((each) => each.installed || each.name === agent);
      agents.value = [...offered, ...agents.value.filter((old) => !offered.some((each) => each.name === old.name))];
      const usual = offered.find((each) => each.name === list.last) ?? offered[0];
      fields.value = { ...fields.value, agent: agent || (usual?.name ?? '') };
    });
  }, [agent, agents, fields]);

  const when = whenOf(timing.value);
  const apply = async (change: ScheduleChange): Promise<void> => {
    if (!(await send({ type: 'schedule', change })).error) onClose();
  };
  const save = (event: Event): void => {
    event.preventDefault();
    const typed = fields.value;
    const written = typed.sites.split(/[\s,;]+/).filter(Boolean);
    const plan: Plan = {
      ...typed,
      when,
      level: level.value,
      sites: written,
      webhook: typed.webhook.trim() || undefined,
    };
    const found = faultOf(plan, filter, Date.now());
    fault.value = found ? t(`scheduleFault_${found}`) : '';
    if (!found) void apply({ type: 'save', id: schedule?.id, plan });
  };
  const remove = (id: string): void => {
    if (isDeleting.value) void apply({ type: 'remove', id });
    isDeleting.value = true;
  };
  const bind = (field: keyof typeof fields.value): object => ({
    value: fields.value[field],
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) =>
      (fields.value = { ...fields.value, [field]: currentTarget.value }),
  });

  return (
    <form class="schedule-form" onSubmit={save}>
      <h2>{t(schedule ? 'scheduleEditTitle' : 'scheduleNew')}</h2>
      <label>
        {t('scheduleName')}
        <input type="text" required maxLength={SCHEDULE_LIMITS.name} ref={focusOnce} {...bind('name')} />
      </label>
      <label>
        {t('schedulePrompt')}
        <textarea required rows={4} {...bind('prompt')} />
      </label>
      <fieldset>
        <legend>{t('scheduleWhen')}</legend>
        <TimingFields timing={timing.value} onChange={(changed) => (timing.value = changed)} />
        <p class="hint">
          {whenFault(when, Date.now()) ? '' : describeFirstRuns(when)}{' '}
          {t('scheduleZone', new Intl.DateTimeFormat().resolvedOptions().timeZone)}
        </p>
      </fieldset>
      <div>
        <label>
          {t('scheduleSites')}
          <textarea required rows={2} spellcheck={false} aria-describedby="sites-hint" {...bind('sites')} />
        </label>
        <p class="hint" id="sites-hint">
          {t('scheduleSitesHint')}
        </p>
      </div>
      <Choice
        label={t('level')}
        hint={t(`scheduleLevel_${level.value}`)}
        value={level.value}
        options={LEVELS}
        onChange={(chosen) => (level.value = chosen)}
      />
      <Choice
        label={t('scheduleAgent')}
        value={fields.value.agent}
        options={agents.value.map((each): [string, string] => [each.name, oneLine(each.title)])}
        onChange={(chosen) => (fields.value = { ...fields.value, agent: chosen })}
      />
      {fields.value.agent && <AgentWarning agent={fields.value.agent} />}
      <div>
        <label>
          {t('scheduleWebhook')}
          <input
            type="text"
            spellcheck={false}
            autocomplete="off"
            aria-describedby="webhook-hint"
            {...bind('webhook')}
          />
        </label>
        <p class="hint" id="webhook-hint">
          {t('scheduleWebhookHint')}
        </p>
      </div>
      {fault.value && (
        <p class="error" role="alert">
          {fault.value}
        </p>
      )}
      <div class="line actions">
        <button type="submit" class="primary">
          {t('scheduleSave')}
        </button>
        <Button onPress={onClose}>{t('scheduleCancel')}</Button>
        {schedule && (
          <Button look="danger" onPress={() => remove(schedule.id)}>
            {t(isDeleting.value ? 'scheduleDeleteSure' : 'scheduleDelete')}
          </Button>
        )}
      </div>
    </form>
  );
}

/** The button that opened the form is gone, and took the focus with it. */
function focusOnce(input: HTMLInputElement | null): void {
  input?.focus();
}
