import { signal } from '@preact/signals';
import type { VNode } from 'preact';
import { Choice } from '../shared/controls.tsx';
import { Section } from '../shared/page.tsx';
import { t } from '../shared/text.ts';
import { chooseTheme, chosenTheme, THEMES, type Theme } from '../theme/choice.ts';

const theme = signal(chosenTheme());
addEventListener('storage', () => (theme.value = chosenTheme()));

function choose(chosen: Theme): void {
  chooseTheme(chosen);
  theme.value = chosen;
}

export function Appearance(): VNode {
  return (
    <Section title={t('appearance')}>
      <Choice
        label={t('theme')}
        hint={t('themeHint')}
        value={theme.value}
        options={THEMES.map((each) => [each, t(`theme_${each}`)])}
        onChange={choose}
      />
    </Section>
  );
}
