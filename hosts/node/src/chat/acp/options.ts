import type { NewSessionResponse, SessionConfigOption } from '@agentclientprotocol/sdk/unstable';
import type { AgentOption } from '../../../../../protocol/generated/chat-types.ts';

/** Ids for the two choices that agents offered before ACP had config options. Each has its own method. */
export const MODE_OPTION = 'session/set_mode';
export const MODEL_OPTION = 'session/set_model';

interface Named {
  name: string;
  description?: string | null;
}

export interface NewSession extends NewSessionResponse {
  models?: { currentModelId: string; availableModels: (Named & { modelId: string })[] } | null;
}

const choice = (value: string, { name, description }: Named): AgentOption['choices'][number] => ({
  value,
  name,
  description: description ?? undefined,
});

export function fromConfig(options: SessionConfigOption[]): AgentOption[] {
  return options.flatMap((option) => {
    if (option.type !== 'select') return [];
    const choices = option.options.flatMap((entry) => ('group' in entry ? entry.options : [entry]));
    const { id, name, category, currentValue } = option;
    return {
      id,
      name,
      category: category ?? undefined,
      value: currentValue,
      choices: choices.map((each) => choice(each.value, each)),
    };
  });
}

export function optionsOf({ configOptions, modes, models }: NewSession): AgentOption[] {
  if (configOptions?.length) return fromConfig(configOptions);
  const options: AgentOption[] = [];
  if (models?.availableModels) {
    const choices = models.availableModels.map((model) => choice(model.modelId, model));
    options.push({ id: MODEL_OPTION, name: 'Model', category: 'model', value: models.currentModelId, choices });
  }
  if (modes) {
    const choices = modes.availableModes.map((mode) => choice(mode.id, mode));
    options.push({ id: MODE_OPTION, name: 'Mode', category: 'mode', value: modes.currentModeId, choices });
  }
  return options;
}
