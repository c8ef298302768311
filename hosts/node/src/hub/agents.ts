import type { AgentsParams } from '../../../../protocol/generated/types.ts';
import { DEFAULT_AGENT, findBySecret, type Token, type Tokens } from '../state/tokens.ts';

/** The hub's view of the tokens, which the CLI changes behind its back. */
export class Agents {
  private current: Token[] = [];
  private snapshot = '';

  constructor(
    private readonly tokens: Tokens,
    private readonly onChange: () => void,
  ) {}

  async refresh(): Promise<void> {
    this.current = await this.tokens.list();
    const snapshot = JSON.stringify(this.current);
    if (snapshot === this.snapshot) return;
    this.snapshot = snapshot;
    this.onChange();
  }

  async authenticate(secret: string): Promise<Token | undefined> {
    await this.refresh();
    return findBySecret(this.current, secret);
  }

  isCurrent({ secret }: Token): boolean {
    return this.current.some((token) => token.secret === secret);
  }

  /** What the extension is told: names and ids, and the default agent's secret alone. */
  describe(): Required<AgentsParams> {
    return {
      agents: this.current.map(({ id, name }) => ({ id, name })),
      token: this.current.find(({ name }) => name === DEFAULT_AGENT)?.secret ?? '',
    };
  }
}
