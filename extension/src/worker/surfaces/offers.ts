import { isOfTab, type TabAt } from '../../consent/access.ts';
import { siteOf } from '../../consent/origins.ts';
import type { ChromeTabId } from '../../consent/state.ts';
import { t } from '../../ui/shared/text.ts';
import type { UserServices } from '../state/services.ts';
import { notify } from './notifications.ts';

const OFFER_LIFETIME_MS = 60_000;

export interface Offers {
  list(): ChromeTabId[];
  make(tab: TabAt): void;
  dismiss(tab: ChromeTabId): void;
  onChange(listener: () => void): void;
}

/** One-click offers to share a tab that entered the shared group, perhaps by the user's hand. */
export function startOffers(ready: Promise<UserServices>): Offers {
  const open = new Map<ChromeTabId, { url: string; timer: ReturnType<typeof setTimeout> }>();
  const changes = new EventTarget();
  const idOf = (tab: ChromeTabId): string => `offer:${tab}`;

  function dismiss(tab: ChromeTabId): void {
    clearTimeout(open.get(tab)?.timer);
    if (!open.delete(tab)) return;
    chrome.notifications.clear(idOf(tab));
    changes.dispatchEvent(new Event('change'));
  }

  async function make({ id, url }: TabAt): Promise<void> {
    clearTimeout(open.get(id)?.timer);
    open.set(id, { url, timer: setTimeout(() => dismiss(id), OFFER_LIFETIME_MS) });
    changes.dispatchEvent(new Event('change'));
    const text = { title: t('offerTitle', siteOf(url)), message: t('offerText'), buttons: [{ title: t('share') }] };
    notify(await ready, idOf(id), text);
  }

  chrome.tabs.onRemoved.addListener(dismiss);
  chrome.notifications.onButtonClicked.addListener(async (id) => {
    const services = await ready;
    for (const [tab, { url }] of open) if (idOf(tab) === id) services.change({ type: 'share_tab', tab, url });
  });
  ready.then((services) =>
    services.onChange('consent', () => {
      const { shares, owned } = services.consent();
      for (const tab of open.keys()) {
        if (shares.some((share) => isOfTab(share, tab)) && !owned.some((entry) => entry.tab === tab)) dismiss(tab);
      }
    }),
  );

  return {
    list: () => [...open.keys()],
    make,
    dismiss,
    onChange: (listener) => changes.addEventListener('change', listener),
  };
}
