import type { VNode } from 'preact';
import { CardView } from '../cards/card.tsx';
import type { View } from '../contract.ts';
import { IconButton } from '../shared/controls.tsx';
import { mount } from '../shared/mount.tsx';
import { Breakage, Problem } from '../shared/status.tsx';
import { followTabs } from '../shared/tabs.ts';
import { t } from '../shared/text.ts';
import { draftOf } from './composer/draft.ts';
import { MenuItem, Popover } from './menu.tsx';
import { type PanelProps, VIEWS } from './parts.ts';
import { showChat, shownView, showView } from './route.ts';

const openTabs = followTabs();

function Panel({ view }: { view: View }): VNode | null {
  const tabs = openTabs.value;
  if (!tabs?.current) return null;
  const props: PanelProps = { view, tab: tabs.current, draft: draftOf(tabs.current.id) };
  const shown = VIEWS.find(({ id }) => id === shownView.value);
  return (
    <>
      <header class="line">
        {shown && <IconButton icon="back" label={t('panelBack')} onPress={showChat} />}
        <h1 class="clip grow">{t(shown?.title ?? 'panelTitle')}</h1>
        <Popover icon="more" label={t('panelMenu')} side="below">
          {VIEWS.map(({ id, title }) => (
            <MenuItem key={id} onPress={() => showView(id)}>
              {t(title)}
            </MenuItem>
          ))}
          <MenuItem onPress={() => chrome.runtime.openOptionsPage()}>{t('settings')}</MenuItem>
        </Popover>
      </header>
      <aside aria-label={t('panelCards')}>
        <Breakage status={view.status} />
        {view.cards.map((card) => (
          <CardView key={card.id} card={card} tabs={tabs} consent={view.consent} />
        ))}
        <Problem />
      </aside>
      <main class="view">{shown && <shown.View {...props} />}</main>
    </>
  );
}

mount(Panel, t('panelTitle'));
