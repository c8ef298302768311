import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import { judgeSite } from '../../consent/filter.ts';
import type { Level } from '../../consent/levels.ts';
import { originOf, siteOf } from '../../consent/origins.ts';
import type { ShareOptions } from '../../consent/state.ts';
import { useSteady } from '../cards/steady.ts';
import type { View } from '../contract.ts';
import { now } from '../shared/clock.ts';
import { Button, Select, Sentence } from '../shared/controls.tsx';
import { Favicon } from '../shared/icons.tsx';
import { changeToShare, isShareable, standingOf } from '../shared/sharing.ts';
import type { Tab } from '../shared/tabs.ts';
import { type MessageName, oneLine, t } from '../shared/text.ts';
import { LEVEL_OPTIONS, nameAgents } from '../shared/words.ts';
import { change } from '../shared/worker.ts';

type Standing = ReturnType<typeof standingOf>;

function describe(view: View, tab: Tab, standing: Standing): [MessageName, ...string[]] {
  const { consent } = view;
  if (standing.state === 'held') return ['tab_held'];
  if (standing.state === 'open') return [`tab_open_${standing.level}`, nameAgents(view, standing.agents)];
  if (standing.state === 'paused' && standing.share.scope === 'tab')
    return ['tab_paused', siteOf(standing.share.origin)];
  const verdict = judgeSite(consent.settings.filter, tab.url);
  if (verdict === 'block') return ['tab_blocked'];
  if (!isShareable(consent, tab.url)) return ['tab_extension'];
  if (!consent.shares.some(({ scope }) => scope === 'everything')) return ['tab_hidden'];
  return [verdict === 'ask' ? 'tab_sensitive' : 'tab_excluded'];
}

/** The page chooses where it goes, and could change sites just as the user presses. */
function ConfirmSite({ tab }: { tab: Tab }): VNode {
  const steady = useSteady(originOf(tab.url));
  const confirm = (): unknown => steady.check() && change({ type: 'confirm_site', tab: tab.id, url: tab.url });
  return (
    <div ref={steady.ref}>
      <Button look="primary" disabled={!steady.isSteady} onPress={confirm}>
        {t('confirmSite', siteOf(tab.url))}
      </Button>
    </div>
  );
}

function TabState({ view, tab }: { view: View; tab: Tab }): VNode {
  const standing = standingOf(view.consent, tab, now());
  const { state } = standing;
  const hold = (held: boolean): unknown => change({ type: 'hold', tab: tab.id, held });
  const isHandedOff = view.cards.some(({ question }) => question.kind === 'handoff' && question.tab === tab.id);
  return (
    <>
      <div class="line">
        <Favicon url={tab.url} />
        <h2 class="clip grow" title={tab.title}>
          <bdi>{tab.title}</bdi>
        </h2>
        {(state === 'open' || (state === 'held' && !isHandedOff)) && (
          <Button onPress={() => hold(state === 'open')}>{t(state === 'open' ? 'pause' : 'resume')}</Button>
        )}
      </div>
      <p class={`standing ${state}`} aria-live="polite">
        <Sentence of={describe(view, tab, standing)} />
      </p>
      {state === 'paused' && isShareable(view.consent, tab.url) && <ConfirmSite tab={tab} />}
    </>
  );
}

/** The level and the agent are chosen before sharing, so that a share is never wider than meant, even for a moment. */
export function ThisTab({ view, tab }: { view: View; tab?: Tab }): VNode {
  const level = useSignal<Level | ''>('');
  const agent = useSignal('');
  const { consent } = view;
  const options: Partial<ShareOptions> = {
    level: level.value || undefined,
    agents: agent.value ? [agent.value] : undefined,
  };
  const shareTab = tab && changeToShare(consent, tab, Date.now(), options);
  // A second press would quietly undo what the user has narrowed.
  const isAllShared = consent.shares.some(({ scope }) => scope === 'everything');
  const isHidden = tab && standingOf(consent, tab, Date.now()).state === 'hidden';
  const usual = (tab && consent.settings.originLevels[originOf(tab.url)]) ?? consent.settings.defaultLevel;
  return (
    <section class="this-tab" aria-label={t('thisTab')}>
      {tab && <TabState view={view} tab={tab} />}
      <div class="pair">
        <Button
          look={isHidden && view.cards.length === 0 ? 'primary' : undefined}
          disabled={!shareTab}
          onPress={() => shareTab && change(shareTab)}
        >
          {t('shareTab')}
        </Button>
        <Button
          disabled={isAllShared && !options.level && !options.agents}
          onPress={() => change({ type: 'share_everything', options })}
        >
          {t('shareEverything')}
        </Button>
      </div>
      <p class="line hint terms">
        {t('shareWith')}
        <Select
          aria-label={t('newShareAgent')}
          value={agent.value}
          options={[['', t('allAgents')], ...view.agents.map(({ id, name }): [string, string] => [id, oneLine(name)])]}
          onChange={(id) => (agent.value = id)}
        />
        {t('shareAt')}
        <Select<Level | ''>
          aria-label={t('newShareLevel')}
          value={level.value}
          options={[['', t('usualLevel', t(`level_${usual}`))], ...LEVEL_OPTIONS]}
          onChange={(chosen) => (level.value = chosen)}
        />
      </p>
    </section>
  );
}
