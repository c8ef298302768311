import type { VNode } from 'preact';
import { Field, Switch } from '../../shared/controls.tsx';
import { oneLine, t } from '../../shared/text.ts';
import { configure, settingsOf } from '../actions.ts';
import { isMainOption, OptionSelect } from '../agents/picker.tsx';
import { chosenAgent } from '../agents/store.ts';
import type { ChatProps } from '../context.ts';
import { Popover } from '../menu.tsx';
import { CHAT_OPTIONS } from '../parts.ts';

export const SWITCHES = ['planFirst', 'autoApprove', 'stayInTab'] as const;

/** File managers put quotes round a path that they copy. */
const unquoted = (path: string): string => path.trim().replace(/^(["'])(.*)\1$/, '$2');

export function Options(props: ChatProps): VNode {
  const settings = settingsOf(props);
  const agent = chosenAgent(props);
  return (
    <Popover icon="sliders" label={t('panelOptions')} side="above">
      <div class="chat-options">
        {SWITCHES.map((name) => (
          <Switch
            key={name}
            label={t(`panel_${name}`)}
            hint={t(`panelHint_${name}`)}
            on={settings[name] ?? false}
            onChange={(on) => configure(props, { [name]: on })}
          />
        ))}
        {agent?.options
          .filter((option) => !isMainOption(option))
          .map((option) => (
            <div class="field" key={option.id}>
              {oneLine(option.name)}
              <OptionSelect agent={agent.name} option={option} />
            </div>
          ))}
        {CHAT_OPTIONS.map((Option, index) => (
          <Option key={index} {...props} />
        ))}
        <div class="stacked">
          <Field label={t('panelFolder')} hint={t('panelFolderHint')}>
            {(ids) => (
              <input
                {...ids}
                key={settings.folder}
                type="text"
                spellcheck={false}
                placeholder={t('panelFolderOwn')}
                defaultValue={settings.folder}
                onChange={(event) => configure(props, { folder: unquoted(event.currentTarget.value) })}
              />
            )}
          </Field>
        </div>
      </div>
    </Popover>
  );
}
