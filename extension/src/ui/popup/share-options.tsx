import type { VNode } from 'preact';
import { ownerOf } from '../../consent/access.ts';
import { siteOf } from '../../consent/origins.ts';
import { holderOf } from '../../consent/shares.ts';
import type { Share } from '../../consent/state.ts';
import type { UserChange } from '../../consent/user-changes.ts';
import type { View } from '../contract.ts';
import { Button, Check, Choice, Switch } from '../shared/controls.tsx';
import { agentsOf, type Row } from '../shared/sharing.ts';
import { showTab } from '../shared/tabs.ts';
import { oneLine, t } from '../shared/text.ts';
import { LEVEL_OPTIONS } from '../shared/words.ts';
import { change, changeSettings } from '../shared/worker.ts';

type Options = Extract<UserChange, { type: 'update_share' }>['options'];

/** `share` is the one of the row's shares that applies now. A change reaches them all. */
export function ShareOptions({ view, row, share }: { view: View; row: Row; share: Share }): VNode {
  const { settings } = view.consent;
  const update = (options: Options): unknown => change({ type: 'update_share', target: row.target, options });
  const origin = share.scope === 'everything' ? undefined : share.origin;
  const remembered = origin === undefined ? undefined : settings.originLevels[origin];
  const level = share.level ?? remembered ?? settings.defaultLevel;
  const waived = new Set(row.shares.flatMap(({ waivers }) => waivers.map(({ risk }) => t(`risk_${risk}`))));
  const isOneAgents =
    holderOf(share) !== undefined ||
    share.scope === 'site' ||
    (share.scope === 'tab' && ownerOf(view.consent, share.tab) !== undefined);

  const remember = async (site: string, on: boolean): Promise<void> => {
    const { [site]: _forgotten, ...rest } = settings.originLevels;
    // Forgetting a low level must not raise the share that had it.
    if (!on) await update({ level });
    await changeSettings({ originLevels: on ? { ...rest, [site]: level } : rest });
  };

  return (
    <>
      <Choice
        label={t('level')}
        hint={t(settings.readOnly ? 'cappedByReadOnly' : `levelHint_${level}`)}
        value={level}
        options={LEVEL_OPTIONS}
        onChange={(chosen) => update({ level: chosen })}
      />
      {origin && (
        <Check on={remembered === level} onChange={(on) => remember(origin, on)}>
          {t('rememberLevel', siteOf(origin))}
        </Check>
      )}
      {!isOneAgents && <Agents view={view} chosen={agentsOf(row.shares)} onChange={(agents) => update({ agents })} />}
      <Switch label={t('screenshots')} on={share.screenshots} onChange={(screenshots) => update({ screenshots })} />
      {!settings.devtools && (
        <Switch label={t('devtoolsForShare')} on={share.devtools} onChange={(devtools) => update({ devtools })} />
      )}
      {waived.size > 0 && <p class="hint">{t('waived', [...waived].join(', '))}</p>}
      {share.scope === 'tab' && (
        <p>
          <Button onPress={() => showTab(share.tab)}>{t('goToTab')}</Button>
        </p>
      )}
    </>
  );
}

function Agents({
  view,
  chosen,
  onChange,
}: {
  view: View;
  chosen?: string[];
  onChange(agents: string[] | null): unknown;
}): VNode {
  const all = view.agents.map(({ id }) => id);
  const current = chosen ?? all;
  return (
    <fieldset class="agents">
      <legend>{t('agents')}</legend>
      <Check on={!chosen} disabled={!chosen && all.length === 0} onChange={(on) => onChange(on ? null : all)}>
        {t('everyAgent')}
      </Check>
      {view.agents.map(({ id, name }) => (
        <Check
          key={id}
          on={current.includes(id)}
          // A share for nobody would vanish, which is what ✕ is for.
          disabled={current.length === 1 && current.includes(id)}
          onChange={(on) => onChange(on ? [...current, id] : current.filter((each) => each !== id))}
        >
          <bdi>{oneLine(name)}</bdi>
        </Check>
      ))}
    </fieldset>
  );
}
