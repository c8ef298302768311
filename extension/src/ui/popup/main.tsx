import type { VNode } from 'preact';
import { CardView } from '../cards/card.tsx';
import { type Screen, urlOf, type View } from '../contract.ts';
import { OpenPanelButton } from '../panel/open-button.tsx';
import { Button } from '../shared/controls.tsx';
import { mount } from '../shared/mount.tsx';
import { OngoingNotice } from '../shared/ongoing.tsx';
import { Breakage, Problem } from '../shared/status.tsx';
import { followTabs } from '../shared/tabs.ts';
import { t } from '../shared/text.ts';
import { Header } from './header.tsx';
import { Offer } from './offer.tsx';
import { OtherBrowsers, others, sendToOthers } from './other-browsers.tsx';
import { Shares } from './shares.tsx';
import { ThisTab } from './this-tab.tsx';

const openTabs = followTabs();

function open(screen: Screen): Promise<unknown> {
  return screen === 'settings' ? chrome.runtime.openOptionsPage() : chrome.tabs.create({ url: urlOf(screen) });
}

function Popup({ view }: { view: View }): VNode | null {
  const tabs = openTabs.value;
  if (!tabs) return null;
  return (
    <>
      <Header view={view} />
      <main>
        <Breakage status={view.status} />
        {view.cards.map((card) => (
          <CardView key={card.id} card={card} tabs={tabs} consent={view.consent} />
        ))}
        <ThisTab view={view} tab={tabs.current} />
        {view.ongoing.map((item) => (
          <OngoingNotice key={item.id} item={item} tabs={tabs} />
        ))}
        {view.offers
          .flatMap((id) => tabs.byId.get(id) ?? [])
          .map((tab) => (
            <Offer key={tab.id} tab={tab} />
          ))}
        <Shares view={view} tabs={tabs} title={others.value.length > 0 ? t('thisBrowser', view.label) : t('shared')} />
        {view.status.state === 'connected' && <OtherBrowsers />}
      </main>
      <footer>
        <Problem />
        <div class="line actions">
          <Button look="danger" onPress={() => sendToOthers({ type: 'revoke_everywhere' })}>
            {t('revokeAll')}
          </Button>
          <span class="grow" />
          <OpenPanelButton />
          <Button look="quiet" onPress={() => open('activity')}>
            {t('activity')}
          </Button>
          <Button look="quiet" onPress={() => open('settings')}>
            {t('settings')}
          </Button>
          <Button look="quiet" label={t('help')} onPress={() => open('help')}>
            ?
          </Button>
        </div>
      </footer>
    </>
  );
}

mount(Popup);
