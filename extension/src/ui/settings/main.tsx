import type { VNode } from 'preact';
import type { View } from '../contract.ts';
import { mount } from '../shared/mount.tsx';
import { Page, Section } from '../shared/page.tsx';
import { t } from '../shared/text.ts';
import { Appearance } from './appearance.tsx';
import { Clients, Connection } from './connection.tsx';
import { Delegations } from './delegations.tsx';
import { Risks } from './risks.tsx';
import { SavedSections } from './saved/sections.tsx';
import { Focus, Presets, Sharing } from './sharing.tsx';
import { Remembered, Sites } from './sites.tsx';

function SettingsScreen({ view }: { view: View }): VNode {
  const { settings } = view.consent;
  return (
    <Page screen="settings">
      <Connection view={view} />
      <Section title={t('connectAgent')}>
        <Clients status={view.status} />
      </Section>
      <Presets settings={settings} />
      <Sharing settings={settings} />
      <Sites filter={settings.filter} />
      <Remembered consent={view.consent} />
      <Delegations consent={view.consent} />
      <Risks settings={settings} />
      <SavedSections />
      <Focus settings={settings} />
      <Appearance />
    </Page>
  );
}

mount(SettingsScreen, t('settings'));
