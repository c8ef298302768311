import { headlineOf } from '../../ui/cards/headline.ts';
import { urlOf } from '../../ui/contract.ts';
import { oneLine, t } from '../../ui/shared/text.ts';
import { ongoing } from '../show/ongoing.ts';
import type { UserServices } from '../state/services.ts';

type Text = Pick<chrome.notifications.NotificationCreateOptions, 'title' | 'message' | 'buttons'>;

export function notify(services: Pick<UserServices, 'consent'>, id: string, text: Text): void {
  const { silent } = services.consent().settings;
  const iconUrl = chrome.runtime.getURL('icons/128.png');
  // The badge says the same, so a system that shows no notifications loses nothing.
  chrome.notifications.create(id, { type: 'basic', iconUrl, silent, ...text }).catch(() => undefined);
}

/**
 * Announces each card without taking the focus. A notification has no Approve button, as it cannot show the whole card,
 * and holds no page text, as the system keeps a history of notifications.
 */
export function startNotifications(ready: Promise<UserServices>): void {
  chrome.notifications.onClicked.addListener((id) => void (id.startsWith('chat:') || showPopup()));
  ready.then(async (services) => {
    // Those of an earlier worker announce cards that ended with it.
    let announced = new Set(Object.keys(await chrome.notifications.getAll()));
    const update = (): void => {
      const titles = new Map(services.cards().map((card) => [`card:${card.id}`, t(...headlineOf(card))]));
      for (const { id, agent, isUnseen } of ongoing.list())
        if (isUnseen) titles.set(`ongoing:${id}`, t('ongoingNotification', oneLine(agent)));
      for (const id of announced) if (!titles.has(id)) chrome.notifications.clear(id);
      for (const [id, title] of titles) {
        if (!announced.has(id)) notify(services, id, { title, message: t('notificationText') });
      }
      announced = new Set(titles.keys());
    };
    services.onChange('cards', update);
    ongoing.onChange(update);
    update();
  });
}

async function showPopup(): Promise<void> {
  try {
    const { id = chrome.windows.WINDOW_ID_CURRENT } = await chrome.windows.getLastFocused({ windowTypes: ['normal'] });
    await chrome.windows.update(id, { focused: true });
    await chrome.action.openPopup({ windowId: id });
  } catch {
    // Chrome opens no popup over a window that the system has not activated yet.
    await chrome.windows.create({ url: urlOf('popup'), type: 'popup', width: 420, height: 640 });
  }
}
