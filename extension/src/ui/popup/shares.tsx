import type { VNode } from 'preact';
import { levelOn } from '../../consent/access.ts';
import { BLANK, siteOf } from '../../consent/origins.ts';
import { expiresAt } from '../../consent/shares.ts';
import type { View } from '../contract.ts';
import { Favicon, Icon } from '../shared/icons.tsx';
import { agentsOf, type Row, rowsOf, standingOf } from '../shared/sharing.ts';
import type { Tabs } from '../shared/tabs.ts';
import { t } from '../shared/text.ts';
import { nameAgents } from '../shared/words.ts';
import { change, follow } from '../shared/worker.ts';
import { ShareRow } from './row.tsx';
import { ShareOptions } from './share-options.tsx';

const busyTabs = follow('ui/busy');

export function Shares({ view, tabs, title }: { view: View; tabs: Tabs; title: string }): VNode {
  const rows = rowsOf(view.consent);
  return (
    <section class="shares">
      <h2 class="clip">{title}</h2>
      {rows.length === 0 ? (
        <p class="hint">{t('nothingShared')}</p>
      ) : (
        <ul>
          {rows.map((row) => (
            <Share key={row.key} view={view} tabs={tabs} row={row} />
          ))}
        </ul>
      )}
    </section>
  );
}

function Share({ view, tabs, row }: { view: View; tabs: Tabs; row: Row }): VNode {
  const { consent } = view;
  const { target, shares, newest } = row;
  const tab = newest.scope === 'tab' ? tabs.byId.get(newest.tab) : undefined;
  // Share Everything has a row of its own, and must not colour this one.
  const standing = tab && standingOf({ ...consent, shares }, tab, Date.now());
  const access = standing?.state === 'hidden' ? undefined : standing;
  const share = access?.share ?? newest;
  const origin = share.scope === 'everything' ? undefined : share.origin;
  const sites = [...new Set(shares.flatMap((each) => (each.scope === 'tab' ? siteOf(each.origin) : [])))];
  const isPaused = standing !== undefined && standing.state !== 'open';
  const isActing = tab !== undefined && busyTabs.value?.includes(tab.id);
  const level = access?.level ?? levelOn(consent, share, origin ?? BLANK);
  return (
    <ShareRow
      icon={tab ? <Favicon url={tab.url} /> : <Icon name={origin ? 'globe' : 'tabs'} />}
      title={tab?.title ?? (origin ? t('tabsOn', siteOf(origin)) : t('everyTab'))}
      site={sites.join(', ')}
      level={level}
      agents={nameAgents(view, agentsOf(shares))}
      expiresAt={expiresAt(consent, share)}
      mark={isPaused ? 'paused' : isActing ? 'acting' : undefined}
      wake={share.wake}
      isSilent={consent.settings.silent}
      onWake={(wake) => change({ type: 'update_share', target, options: { wake } })}
      onUnshare={() => change({ type: 'unshare', target })}
    >
      <ShareOptions view={view} row={row} share={share} />
    </ShareRow>
  );
}
