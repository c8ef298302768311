import { useSignal } from '@preact/signals';
import { Fragment, type VNode } from 'preact';
import { type RiskWords, WORD_RISKS } from '../../consent/risk/kinds.ts';
import { builtInWords } from '../../consent/risk/words/index.ts';
import type { Settings } from '../../consent/state.ts';
import { Select } from '../shared/controls.tsx';
import { Section } from '../shared/page.tsx';
import { t } from '../shared/text.ts';
import { changeSettings } from '../shared/worker.ts';
import { FOLDERS, WORDS } from './entries.ts';
import { ListEditor } from './list-editor.tsx';

const LANGUAGES = builtInWords('pay').map(({ language }): [string, string] => [language, language]);

function BuiltInWords(): VNode {
  const chosen = useSignal(LANGUAGES[0]?.[0] ?? '');
  return (
    <details class="built-in">
      <summary>{t('builtInWords')}</summary>
      <Select
        aria-label={t('wordLanguage')}
        value={chosen.value}
        options={LANGUAGES}
        onChange={(name) => (chosen.value = name)}
      />
      <dl class="values">
        {WORD_RISKS.map((risk) => (
          <Fragment key={risk}>
            <dt>{t(`risk_${risk}`)}</dt>
            <dd class="hint" dir="auto">
              {builtInWords(risk)
                .find(({ language }) => language === chosen.value)
                ?.words.join(', ')}
            </dd>
          </Fragment>
        ))}
      </dl>
    </details>
  );
}

export function Risks({ settings: { riskWords, uploadFolders } }: { settings: Settings }): VNode {
  const update = (part: Partial<RiskWords>): unknown => changeSettings({ riskWords: { ...riskWords, ...part } });
  return (
    <Section title={t('riskySteps')} hint={t('riskyStepsHint')}>
      <BuiltInWords />
      {WORD_RISKS.map((risk) => (
        <ListEditor
          key={risk}
          label={t(`words_${risk}`)}
          example={t('wordExample')}
          kind={WORDS}
          refusal="badWord"
          list={riskWords.added[risk] ?? []}
          onChange={(list) => update({ added: { ...riskWords.added, [risk]: list } })}
        />
      ))}
      <ListEditor
        label={t('ignoredWords')}
        hint={t('ignoredWordsHint')}
        example={t('wordExample')}
        kind={WORDS}
        refusal="badWord"
        list={riskWords.ignored}
        onChange={(ignored) => update({ ignored })}
      />
      <ListEditor
        label={t('uploadFolders')}
        hint={t('uploadFoldersHint')}
        example={t('folderExample')}
        kind={FOLDERS}
        refusal="badFolder"
        list={uploadFolders}
        onChange={(list) => changeSettings({ uploadFolders: list })}
      />
    </Section>
  );
}
