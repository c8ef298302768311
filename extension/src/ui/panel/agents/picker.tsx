import type { VNode } from 'preact';
import type { AgentOption } from '../../../../../protocol/generated/chat-types.ts';
import { Select } from '../../shared/controls.tsx';
import { Icon } from '../../shared/icons.tsx';
import { oneLine, t } from '../../shared/text.ts';
import type { ChatProps } from '../context.ts';
import { MenuItem, Popover } from '../menu.tsx';
import { showView } from '../route.ts';
import { chooseOption, chosenAgent, installedAgents, pickAgent } from './store.ts';

/** The model and the effort stand beside the agent's name. Its other options are among the chat's. */
export function isMainOption({ category }: AgentOption): boolean {
  return category === 'model' || category === 'thought_level';
}

export function OptionSelect({ agent, option }: { agent: string; option: AgentOption }): VNode {
  return (
    <Select
      aria-label={oneLine(option.name)}
      value={option.value}
      options={option.choices.map(({ value, name }): [string, string] => [value, oneLine(name)])}
      onChange={(value) => chooseOption(agent, option.id, value)}
    />
  );
}

export function AgentPicker(props: ChatProps): VNode {
  const chosen = chosenAgent(props);
  const title = chosen && oneLine(chosen.title);
  return (
    <div class="agent-picker">
      <Popover
        icon="chevron"
        text={title ?? t('panelChooseAgent')}
        label={title ? t('panelAgentIs', title) : t('panelChooseAgent')}
        side="above"
      >
        {installedAgents().map(({ name, title }) => (
          <MenuItem key={name} onPress={() => pickAgent(props.draft, name)}>
            <span class="line">
              {oneLine(title)}
              {name === chosen?.name && <Icon name="tick" />}
            </span>
          </MenuItem>
        ))}
        <hr />
        <MenuItem onPress={() => showView('agents')}>{t('panelMoreAgents')}</MenuItem>
      </Popover>
      {chosen?.options.filter(isMainOption).map((option) => (
        <OptionSelect key={option.id} agent={chosen.name} option={option} />
      ))}
    </div>
  );
}
