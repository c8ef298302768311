import { getTab } from '../../browser/tabs.ts';
import { accessTo, levelOn } from '../../consent/access.ts';
import { BLANK, isSameSite, siteOf } from '../../consent/origins.ts';
import { expiresAt, type ShareTarget } from '../../consent/shares.ts';
import type { Share } from '../../consent/state.ts';
import type { Control, SharesSummary } from '../link/contract.ts';
import { agentNames } from './audit-trail.ts';
import type { WorkerState } from './state.ts';

/** What another of the user's browsers asks for. It comes through the host, so it goes through `byOther`. */
export async function applyControl(state: WorkerState, control: Control): Promise<void> {
  if (control.action === 'revoke_all') return state.consent.byOther({ type: 'revoke_all' });
  if (control.action === 'set_silent') return state.consent.byOther({ type: 'set_silent', silent: control.silent });
  const tab = control.tabId === undefined ? undefined : state.chromeIdOf(control.tabId);
  if (control.tabId !== undefined && tab === undefined) return;
  const target: ShareTarget = tab === undefined ? 'everything' : { tab };
  return state.consent.byOther(
    control.action === 'unshare' ? { type: 'unshare', target } : { type: 'set_wake', target, wake: control.wake },
  );
}

/** The summary passes through the host, so it says nothing of where a paused or held tab is. */
export async function summarize(state: WorkerState): Promise<SharesSummary> {
  const consent = state.consent.current;
  const describe = (share: Share, url: string): NonNullable<SharesSummary['everything']> => ({
    level: levelOn(consent, share, url),
    agents: agentNames(state.link, share),
    expiresAt: expiresAt(consent, share),
    wake: share.wake,
  });
  const byTab = Map.groupBy(
    consent.shares.filter((share) => share.scope === 'tab'),
    (share) => share.tab,
  );
  const rows = [...byTab].map(async ([chromeId, shares]): Promise<SharesSummary['tabs']> => {
    const tab = await getTab(chromeId);
    const share = shares.findLast(({ origin }) => isSameSite(origin, tab?.url ?? '')) ?? shares.at(-1);
    if (!tab || !share) return [];
    const paused = accessTo(consent, share.agents?.[0] ?? '', tab, Date.now()).state !== 'open';
    const site = siteOf(paused ? share.origin : tab.url);
    const title = paused ? site : (tab.title ?? site);
    return [{ ...describe(share, share.origin), tabId: state.handleOf(chromeId), title, site, paused }];
  });
  const everything = consent.shares.find((share) => share.scope === 'everything');
  return {
    everything: everything && describe(everything, BLANK),
    tabs: (await Promise.all(rows)).flat(),
    silent: consent.settings.silent,
  };
}
