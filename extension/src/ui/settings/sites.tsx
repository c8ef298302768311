import type { VNode } from 'preact';
import { CATEGORIES } from '../../consent/categories.ts';
import type { SiteFilter, Verdict } from '../../consent/filter.ts';
import type { Consent } from '../../consent/state.ts';
import { Choice, IconButton, Select, Sentence } from '../shared/controls.tsx';
import { Section } from '../shared/page.tsx';
import { oneLine, t } from '../shared/text.ts';
import { LEVEL_OPTIONS } from '../shared/words.ts';
import { change, changeSettings } from '../shared/worker.ts';
import { SITES } from './entries.ts';
import { ListEditor } from './list-editor.tsx';

const VERDICTS = (['allow', 'ask', 'block'] as const).map((verdict): [Verdict, string] => [
  verdict,
  t(`verdict_${verdict}`),
]);

export function Sites({ filter }: { filter: SiteFilter }): VNode {
  const { mode, categories } = filter;
  const update = (part: Partial<SiteFilter>): unknown => changeSettings({ filter: { ...filter, ...part } });
  return (
    <>
      <Section title={t('siteFilter')} hint={t('siteFilterHint')}>
        <Choice
          label={t('filterMode')}
          hint={t(mode === 'allow' && filter.allow.length === 0 ? 'emptyAllowList' : `modeHint_${mode}`)}
          value={mode}
          options={[
            ['block', t('mode_block')],
            ['allow', t('mode_allow')],
          ]}
          onChange={(chosen) => update({ mode: chosen })}
        />
        <ListEditor
          key={mode}
          label={t(`list_${mode}`)}
          hint={t('patternHint')}
          example="example.com"
          kind={SITES}
          refusal="badSite"
          list={filter[mode]}
          onChange={(list) => update({ [mode]: list })}
        />
      </Section>
      <Section title={t('categories')} hint={t('categoriesHint')}>
        {CATEGORIES.map((category) => (
          <Choice
            key={category}
            label={t(`category_${category}`)}
            value={categories[category] ?? 'allow'}
            options={VERDICTS}
            onChange={(verdict) => update({ categories: { ...categories, [category]: verdict } })}
          />
        ))}
      </Section>
    </>
  );
}

export function Remembered({ consent: { always, settings } }: { consent: Consent }): VNode {
  const { originLevels } = settings;
  const forgetLevel = (origin: string): unknown => {
    const { [origin]: _forgotten, ...rest } = originLevels;
    return changeSettings({ originLevels: rest });
  };
  return (
    <>
      <Section title={t('rememberedLevels')}>
        {Object.keys(originLevels).length === 0 && <p class="hint">{t('noRememberedLevels')}</p>}
        {Object.entries(originLevels).map(([origin, level]) => (
          <div class="field" key={origin}>
            <bdi>{origin}</bdi>
            <span class="line">
              <Select
                aria-label={t('levelFor', origin)}
                value={level}
                options={LEVEL_OPTIONS}
                onChange={(chosen) => changeSettings({ originLevels: { ...originLevels, [origin]: chosen } })}
              />
              <IconButton icon="close" label={t('forgetLevel', origin)} onPress={() => forgetLevel(origin)} />
            </span>
          </div>
        ))}
      </Section>
      <Section title={t('rememberedSites')}>
        {always.length === 0 && <p class="hint">{t('noRememberedSites')}</p>}
        {always.map(({ agent, agentName, origin }) => (
          <div class="field" key={`${agent} ${origin}`}>
            <p>
              <Sentence of={['mayOpen', oneLine(agentName), origin]} />
            </p>
            <IconButton
              icon="close"
              label={t('forgetSite', origin, oneLine(agentName))}
              onPress={() => change({ type: 'forget_site', agent, origin })}
            />
          </div>
        ))}
      </Section>
    </>
  );
}
