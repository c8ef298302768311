import { Fragment, type VNode } from 'preact';
import { LEVELS } from '../../consent/levels.ts';
import { mount } from '../shared/mount.tsx';
import { Page, Section } from '../shared/page.tsx';
import { WithCode } from '../shared/status.tsx';
import { t } from '../shared/text.ts';

const BEFORE_LEVELS = ['path', 'shares'] as const;
const AFTER_LEVELS = ['cards', 'takeOver', 'focus', 'badge', 'limits'] as const;

function Topic({ name }: { name: (typeof BEFORE_LEVELS | typeof AFTER_LEVELS)[number] }): VNode {
  return (
    <Section title={t(`help_${name}`)}>
      <div class="prose">
        {t(`helpText_${name}`)
          .split('\n')
          .map((text) => (
            <p key={text}>
              <WithCode text={text} />
            </p>
          ))}
      </div>
    </Section>
  );
}

function Help(): VNode {
  return (
    <Page screen="help">
      {BEFORE_LEVELS.map((name) => (
        <Topic key={name} name={name} />
      ))}
      <Section title={t('levels')}>
        <dl class="values">
          {LEVELS.map((level) => (
            <Fragment key={level}>
              <dt>{t(`level_${level}`)}</dt>
              <dd>{t(`levelHint_${level}`)}</dd>
            </Fragment>
          ))}
        </dl>
      </Section>
      {AFTER_LEVELS.map((name) => (
        <Topic key={name} name={name} />
      ))}
    </Page>
  );
}

mount(Help, t('help'));
