import type { RunRecord, Schedule } from '../../schedules/schedule.ts';
import { oneLine, t } from '../../ui/shared/text.ts';
import { describeRun } from '../../ui/shared/when.ts';
import { explain } from '../chat/relay.ts';
import type { WorkerState } from '../state/state.ts';
import { notify } from '../surfaces/notifications.ts';

/** Records how a run ended, and tells the user and the webhook. A notification holds no page text, so not the answer. */
export async function report(state: WorkerState, schedule: Schedule, last: RunRecord, answer = ''): Promise<void> {
  const { schedules, link, consent } = state;
  const { id, name, webhook } = schedule;
  const { outcome, chatId, startedAt, refusals = 0 } = last;
  const tell = async (message: string): Promise<void> => {
    const [window] = await chrome.windows.getAll({ windowTypes: ['normal'] });
    // A click on a chat's notification opens that chat in the panel.
    const key = chatId && window ? `chat:${chatId}:${window.id}` : `schedule:${id}:${startedAt}`;
    notify({ consent: () => consent.current }, key, { title: oneLine(name), message });
  };
  void schedules.update(id, { running: undefined, last });
  if (outcome !== 'stopped') await tell(describeRun(last));
  if (webhook === undefined) return;
  try {
    const body = { schedule: name, outcome, refusals, answer, startedAt: new Date(startedAt).toISOString(), chatId };
    await link.chat('schedules/post', { url: webhook, report: body });
  } catch (error) {
    if (schedules.get(id)?.last === last)
      await schedules.update(id, { last: { ...last, webhookProblem: explain(error) } });
    await tell(`${describeRun(last)} ${t('scheduleWebhookFailed')}`);
  }
}
