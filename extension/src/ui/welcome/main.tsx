import type { VNode } from 'preact';
import type { View } from '../contract.ts';
import { Clients } from '../settings/connection.tsx';
import { FlagSwitch } from '../settings/sharing.tsx';
import { mount } from '../shared/mount.tsx';
import { Page, Section } from '../shared/page.tsx';
import { StatusLine } from '../shared/status.tsx';
import { t } from '../shared/text.ts';

function Welcome({ view: { status, consent } }: { view: View }): VNode {
  return (
    <Page screen="welcome">
      <p class="lede">{t('welcomeText')}</p>
      <Section title={t('welcomeStart')}>
        <StatusLine status={status} />
      </Section>
      <Section title={t('welcomeConnect')}>
        <Clients status={status} />
      </Section>
      <Section title={t('welcomeShare')}>
        <p>{t('welcomeShareText')}</p>
      </Section>
      <Section title={t('welcomeOptional')}>
        <FlagSwitch name="devtools" settings={consent.settings} />
      </Section>
    </Page>
  );
}

mount(Welcome, t('welcome'));
