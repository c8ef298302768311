import { join } from 'node:path';
import * as z from 'zod';
import { Problem } from '../../state/problem.ts';
import { shapedFile } from '../../state/shape.ts';
import type { StateFile } from '../../state/state-file.ts';
import { type Account, PROVIDER_IDS, PROVIDERS, type ProviderId, parseBaseUrl, parseKey } from './providers.ts';
import { MODEL_VARIABLES } from './variables.ts';

export const DEFAULT_MAX_STEPS = 100;

const Stored = z.object({
  accounts: z.array(
    z.object({
      provider: z.enum(PROVIDER_IDS),
      baseUrl: z.string(),
      key: z.string().optional(),
      model: z.string().optional(),
      contextSize: z.number().optional(),
    }),
  ),
  maxSteps: z.number().optional(),
  /** The critic's model, as `provider/id`. */
  critic: z.string().optional(),
});
type Stored = z.infer<typeof Stored>;

export type AccountForm = Partial<Pick<Account, 'baseUrl' | 'key' | 'model' | 'contextSize'>>;

/** The user's providers with their keys, and the choices that go with them. */
export class ModelSettings {
  private readonly file: StateFile<Stored>;

  constructor(
    readonly home: string,
    private readonly env: () => NodeJS.ProcessEnv = () => process.env,
  ) {
    this.file = shapedFile(join(home, 'models.json'), 1, Stored);
  }

  /** The environment's account comes first, and hides a stored one of its kind. */
  accounts(): Account[] {
    const given = accountIn(this.env());
    const stored = this.read().accounts.filter(({ provider }) => provider !== given?.provider);
    return given ? [given, ...stored] : stored;
  }

  choices(): { maxSteps: number; critic?: string } {
    const { maxSteps = DEFAULT_MAX_STEPS, critic } = this.read();
    return { maxSteps, critic };
  }

  choose(choices: Pick<Stored, 'maxSteps' | 'critic'>): void {
    this.file.write({ ...this.read(), ...choices });
  }

  /** The account that a form describes. A stored key is kept only for the server that it was entered for. */
  draft(provider: ProviderId, form: AccountForm): Account {
    const { name, baseUrl: usualUrl, needsKey } = PROVIDERS[provider];
    const old = this.read().accounts.find((account) => account.provider === provider);
    const baseUrl = form.baseUrl?.trim() ? parseBaseUrl(form.baseUrl, provider) : usualUrl;
    if (!baseUrl) throw new Problem('This provider needs a base URL.', 'Give one, such as http://127.0.0.1:8080/v1.');
    const keptKey = old && new URL(old.baseUrl).origin === new URL(baseUrl).origin ? old.key : undefined;
    const key = form.key?.trim() ? parseKey(form.key) : keptKey;
    if (needsKey && !key) throw new Problem(`${name} needs a key for ${baseUrl}.`, 'Enter one.');
    return { provider, baseUrl, key, model: form.model?.trim() || undefined, contextSize: form.contextSize };
  }

  /** Keeps the order, since the first provider's first model is the default. */
  save(account: Account): void {
    const stored = this.read();
    const accounts = new Map([...stored.accounts, account].map((each) => [each.provider, each]));
    this.file.write({ ...stored, accounts: [...accounts.values()] });
  }

  /** False if there was none. */
  remove(provider: ProviderId): boolean {
    const stored = this.read();
    const accounts = stored.accounts.filter((account) => account.provider !== provider);
    this.file.write({ ...stored, accounts });
    return accounts.length < stored.accounts.length;
  }

  private read(): Stored {
    return this.file.read() ?? { accounts: [] };
  }
}

function accountIn(env: NodeJS.ProcessEnv): Account | undefined {
  const [url, key, model] = MODEL_VARIABLES.map((name) => env[name]?.trim());
  const provider = url ? 'compatible' : 'openai';
  const baseUrl = url ? parseBaseUrl(url, provider) : key && PROVIDERS.openai.baseUrl;
  if (!baseUrl) return undefined;
  return {
    provider,
    baseUrl,
    key: key ? parseKey(key) : undefined,
    model: model?.replace(/^(["'])(.*)\1$/, '$2') || undefined,
    fromEnvironment: true,
  };
}
