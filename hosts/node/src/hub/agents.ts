import { kindOf } from '../../../../protocol/agents.ts';
import type { AgentsParams } from '../../../../protocol/generated/types.ts';
import type { ChatToken } from '../state/chat-messages.ts';
import { DEFAULT_AGENT, findBySecret, type Token, type Tokens } from '../state/tokens.ts';

/** The hub's view of the tokens, which the CLI changes behind its back. */
export class Agents {
  private current: Token[] = [];
  private chats: Token[] = [];
  private snapshot = '';

  constructor(
    private readonly tokens: Tokens,
    private readonly onChange: () => void,
    private readonly onChatChange: () => void,
  ) {}

  async refresh(): Promise<void> {
    this.current = await this.tokens.list();
    const snapshot = JSON.stringify(this.current);
    if (snapshot === this.snapshot) return;
    this.snapshot = snapshot;
    this.onChange();
  }

  /** With no secret, the default agent: for callers on the user-only socket, who could read its token anyway. */
  async authenticate(secret: string | undefined): Promise<Token | undefined> {
    await this.refresh();
    return secret === undefined
      ? this.defaultToken
      : (findBySecret(this.current, secret) ?? findBySecret(this.chats, secret));
  }

  setChatTokens(tokens: ChatToken[]): void {
    this.chats = tokens.map((chat) => ({ ...chat.agent, secret: chat.secret, created: 0, chat }));
    this.onChatChange();
  }

  /** A chat's token counts for one turn at a time, and a delegate's only while its caller's does. */
  isCurrent({ id, secret, chat }: Token): boolean {
    if (!chat) return this.current.some((token) => token.secret === secret);
    const inTurn =
      chat.turn !== undefined && this.chats.some((token) => token.secret === secret && token.chat?.turn === chat.turn);
    return inTurn && (kindOf(id) !== 'client' || this.current.some((token) => token.id === id));
  }

  /** What the extension is told: names and ids, and the default agent's secret alone. */
  describe(): Required<AgentsParams> {
    return {
      agents: this.current.map(({ id, name }) => ({ id, name })),
      token: this.defaultToken?.secret ?? '',
    };
  }

  private get defaultToken(): Token | undefined {
    return this.current.find(({ name }) => name === DEFAULT_AGENT);
  }
}
