import type { VNode } from 'preact';
import { type RiskWords, WORD_RISKS } from '../../consent/risk/kinds.ts';
import type { Settings } from '../../consent/state.ts';
import { Section } from '../shared/page.tsx';
import { t } from '../shared/text.ts';
import { changeSettings } from '../shared/worker.ts';
import { FOLDERS, WORDS } from './entries.ts';
import { ListEditor } from './list-editor.tsx';

export function Risks({ settings: { riskWords, uploadFolders } }: { settings: Settings }): VNode {
  const update = (part: Partial<RiskWords>): unknown => changeSettings({ riskWords: { ...riskWords, ...part } });
  return (
    <Section title={t('riskySteps')} hint={t('riskyStepsHint')}>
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
