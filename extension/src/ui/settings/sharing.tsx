import { signal } from '@preact/signals';
import type { VNode } from 'preact';
import { EXPIRY_MINUTES, type Settings } from '../../consent/state.ts';
import { duration } from '../shared/clock.ts';
import { Button, Choice, Switch } from '../shared/controls.tsx';
import { Section } from '../shared/page.tsx';
import { t } from '../shared/text.ts';
import { LEVEL_OPTIONS } from '../shared/words.ts';
import { change, changeSettings, send } from '../shared/worker.ts';

type Flag = Exclude<
  { [Name in keyof Settings]: Settings[Name] extends boolean ? Name : never }[keyof Settings],
  'critic'
>;

const EXPIRIES = [0, EXPIRY_MINUTES.min, 15, 30, 60, 120, 240, 480, EXPIRY_MINUTES.max];

const shortcut = signal<string | undefined>(undefined);
chrome.commands.getAll().then((commands) => {
  shortcut.value = commands.find(({ name }) => name === 'toggle-share')?.shortcut;
});

export function FlagSwitch({ name, settings }: { name: Flag; settings: Settings }): VNode {
  const set = (on: boolean): unknown =>
    name === 'silent' ? send({ type: 'silence_everywhere', silent: on }) : changeSettings({ [name]: on });
  return <Switch label={t(name)} hint={t(`${name}Hint`)} on={settings[name]} onChange={set} />;
}

export function Presets({ settings }: { settings: Settings }): VNode {
  const { defaultLevel, lock, devtools, readOnly, expiryMinutes } = settings;
  const inForce = {
    safe_defaults: defaultLevel === 'act' && lock && !devtools,
    full_access: defaultLevel === 'full' && !lock && devtools && !readOnly && expiryMinutes === 0,
  };
  return (
    <Section title={t('presets')} hint={t('presetsHint')}>
      {(['safe_defaults', 'full_access'] as const).map((preset) => (
        <div class="field" key={preset}>
          <p>{t(`presetHint_${preset}`)}</p>
          <span class="preset">
            <Button pressed={inForce[preset]} onPress={() => change({ type: 'preset', preset })}>
              {t(`preset_${preset}`)}
            </Button>
          </span>
        </div>
      ))}
    </Section>
  );
}

export function Sharing({ settings }: { settings: Settings }): VNode {
  const { defaultLevel, expiryMinutes } = settings;
  const expiries = [...new Set([...EXPIRIES, expiryMinutes])].sort((a, b) => a - b);
  return (
    <Section title={t('sharing')}>
      <Choice
        label={t('defaultLevel')}
        hint={t(`levelHint_${defaultLevel}`)}
        value={defaultLevel}
        options={LEVEL_OPTIONS}
        onChange={(level) => changeSettings({ defaultLevel: level })}
      />
      <FlagSwitch name="readOnly" settings={settings} />
      <FlagSwitch name="lock" settings={settings} />
      <Choice
        label={t('expiry')}
        hint={t('expiryHint')}
        value={expiryMinutes}
        options={expiries.map((minutes) => [minutes, minutes ? duration(minutes) : t('never')])}
        onChange={(minutes) => changeSettings({ expiryMinutes: minutes })}
      />
      <FlagSwitch name="shareAgentTabs" settings={settings} />
      <FlagSwitch name="groupTabs" settings={settings} />
      <FlagSwitch name="showCursor" settings={settings} />
      <div class="field">
        <div>
          {t('shortcuts')}
          <p class="hint">{shortcut.value ? t('shortcutHint', shortcut.value) : t('noShortcut')}</p>
        </div>
        <Button onPress={() => chrome.tabs.create({ url: 'chrome://extensions/shortcuts' })}>
          {t('changeShortcuts')}
        </Button>
      </div>
    </Section>
  );
}

export function Focus({ settings }: { settings: Settings }): VNode {
  const switches = (...names: Flag[]): VNode[] =>
    names.map((name) => <FlagSwitch key={name} name={name} settings={settings} />);
  return (
    <>
      <Section title={t('devtoolsSection')}>{switches('devtools', 'preferTrusted', 'scriptsThroughDevtools')}</Section>
      <Section title={t('focusSection')}>{switches('wakeByDefault', 'silent')}</Section>
    </>
  );
}
