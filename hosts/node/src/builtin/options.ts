import type { SessionConfigOption } from '@agentclientprotocol/sdk/unstable';
import { Problem } from '../state/problem.ts';
import { EFFORTS, type Effort } from './models/connect.ts';
import { allModels, choicesOf, toModel } from './models/list.ts';
import { type Model, modelKey, PROVIDERS, SET_UP_MODELS } from './models/providers.ts';
import type { ModelSettings } from './models/settings.ts';

export class NoProvider extends Problem {}

/** The model and the effort of one session. */
export class Options {
  effort?: Effort;
  private readonly modelOption: string;

  private constructor(
    private readonly settings: ModelSettings,
    private models: Model[],
    private chosen: Model,
  ) {
    // Clients remember a choice by its option's id. One from before must not overrule TABDUCT_OPENAI_MODEL.
    const { fromEnvironment, model } = chosen.account;
    this.modelOption = fromEnvironment && model ? `model:${model}` : 'model';
  }

  static async load(settings: ModelSettings): Promise<Options> {
    const accounts = settings.accounts();
    if (accounts.length === 0) throw new NoProvider('The built-in agent has no model provider yet.', SET_UP_MODELS);
    const { models, failures } = await allModels(settings.home, accounts);
    if (models[0]) return new Options(settings, models, models[0]);
    throw failures[0] ?? new Problem('The provider lists no model.', `Install or name one. ${SET_UP_MODELS}`);
  }

  /** With the account as it is now: a corrected key applies at once, and a removed one is used no more. */
  model(): Model {
    const { provider } = this.chosen.account;
    const account = this.settings.accounts().find((each) => each.provider === provider);
    if (account) return toModel(account, this.chosen);
    throw new Problem(`${PROVIDERS[provider].name} is not set up any more.`, 'Choose another model.');
  }

  async set(id: string, value: unknown): Promise<void> {
    if (id === 'effort') {
      this.effort = EFFORTS.find((effort) => effort === value);
      return;
    }
    ({ models: this.models } = await allModels(this.settings.home, this.settings.accounts()));
    const model = id === this.modelOption && this.models.find((each) => modelKey(each) === value);
    if (!model) throw new Problem(`There is no ${id} ${JSON.stringify(value)}.`, 'Choose another.');
    this.chosen = model;
  }

  describe(): SessionConfigOption[] {
    const efforts = ['default', ...EFFORTS].map((value) => ({
      value,
      name: value.replace(/./, (c) => c.toUpperCase()),
    }));
    return [
      {
        type: 'select',
        id: this.modelOption,
        name: 'Model',
        category: 'model',
        currentValue: modelKey(this.chosen),
        options: choicesOf(this.models),
      },
      {
        type: 'select',
        id: 'effort',
        name: 'Effort',
        category: 'thought_level',
        currentValue: this.effort ?? 'default',
        options: efforts,
      },
    ];
  }
}
