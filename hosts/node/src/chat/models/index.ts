import type { ModelSetup } from '../../../../../protocol/generated/chat-types.ts';
import { addProvider } from '../../builtin/models/add.ts';
import { allModels, choicesOf } from '../../builtin/models/list.ts';
import { PROVIDER_IDS, PROVIDERS, parseProvider } from '../../builtin/models/providers.ts';
import type { ModelSettings } from '../../builtin/models/settings.ts';
import { NamedServers } from '../../builtin/servers.ts';
import type { ChatServices } from '../services.ts';
import { chatModelSettings } from './settings.ts';

/** The panel's Models view. Keys come in through here and never go out. */
export function addModels({ home, link }: ChatServices): void {
  const settings = chatModelSettings(home);
  const servers = new NamedServers(home);
  const setup = (): ModelSetup => describeSetup(settings, servers);
  const changing =
    <Params>(change: (params: Params) => unknown) =>
    async (params: Params): Promise<ModelSetup> => {
      await change(params);
      return setup();
    };

  link.handle('models/setup', setup);
  link.handle('models/list', async () => ({ models: choicesOf((await allModels(home, settings.accounts())).models) }));
  link.handle(
    'models/save',
    changing(({ provider, ...form }) => addProvider(settings, parseProvider(provider), form)),
  );
  link.handle(
    'models/remove',
    changing(({ provider }) => settings.remove(parseProvider(provider))),
  );
  link.handle(
    'models/choose',
    changing(({ maxSteps, critic }) => settings.choose({ ...(maxSteps && { maxSteps }), ...(critic && { critic }) })),
  );
  link.handle(
    'models/addServers',
    changing(({ json }) => servers.add(json)),
  );
  link.handle(
    'models/removeServer',
    changing(({ name }) => servers.remove(name)),
  );
}

function describeSetup(settings: ModelSettings, servers: NamedServers): ModelSetup {
  const accounts = settings.accounts();
  const providers = PROVIDER_IDS.map((id) => {
    const { name, needsKey, baseUrl: usualUrl, contextSize: usualContextSize } = PROVIDERS[id];
    const found = accounts.find(({ provider }) => provider === id);
    const account = found && {
      baseUrl: found.baseUrl,
      hasKey: found.key !== undefined,
      fromEnvironment: found.fromEnvironment === true,
      model: found.model,
      contextSize: found.contextSize,
    };
    return { id, name, needsKey, usualUrl, usualContextSize, account };
  });
  return { providers, ...settings.choices(), servers: servers.summaries() };
}
