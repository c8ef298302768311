import type { CallResult } from '../../../../protocol/generated/types.ts';
import type { Peer } from '../../../../protocol/wire/peer.ts';
import { type ChatToken, relayMethods } from '../state/chat-messages.ts';
import { hubMethods } from '../state/hub-messages.ts';

/** Keeps the hub's list of chat tokens up to date. A change holds in the hub when its promise resolves. */
export class ChatTokens {
  private readonly tokens = new Map<string, ChatToken>();

  constructor(private readonly hub: Peer) {}

  put(token: ChatToken): Promise<void> {
    this.tokens.set(token.secret, token);
    return this.send();
  }

  /** The token still lists the tools, but its calls are cancelled and refused. */
  rest(secret: string): Promise<void> {
    const token = this.tokens.get(secret);
    return token ? this.put({ ...token, turn: undefined }) : Promise.resolve();
  }

  remove(secret: string): Promise<void> {
    this.tokens.delete(secret);
    return this.send();
  }

  call(secret: string, tool: string, args: object): Promise<CallResult> {
    return this.hub.request(hubMethods.call, { token: secret, tool, arguments: args });
  }

  private async send(): Promise<void> {
    // A hub that is gone honours no token.
    await this.hub.request(relayMethods.tokens, { tokens: [...this.tokens.values()] }).catch(() => {});
  }
}
