import type { ChatProtocol } from './generated/chat-types.ts';
import { chatValidators } from './generated/chat-validators.js';
import type { ChatCall } from './generated/types.ts';
import { WireCode, WireError } from './wire/errors.ts';

/** From a browser, the CLI or the hub to the chat process. */
export type ChatRequestName = keyof ChatProtocol['requests'];
/** From the chat process to one browser. */
export type ChatAskName = keyof ChatProtocol['asks'];
export type ChatNoticeName = keyof ChatProtocol['notices'];

type Exchanges = ChatProtocol['requests'] & ChatProtocol['asks'];
export type ChatParams<Name extends keyof Exchanges> = Exchanges[Name]['params'];
export type ChatResult<Name extends keyof Exchanges> = Exchanges[Name]['result'];
export type ChatNoticeParams<Name extends ChatNoticeName> = ChatProtocol['notices'][Name];
export type ChatNotice = { [Name in ChatNoticeName]: { name: Name; params: ChatNoticeParams<Name> } }[ChatNoticeName];

/** Answers requests or asks by name, once their params fit the schema. `Context` tells a handler who asks. */
export class ChatHandlers<Names extends keyof Exchanges, Context = void> {
  private readonly handlers = new Map<string, (params: unknown, context: Context) => object | Promise<object>>();

  handle<Name extends Names>(
    name: Name,
    handler: (params: ChatParams<Name>, context: Context) => ChatResult<Name> | Promise<ChatResult<Name>>,
  ): void {
    const isParams = chatValidators[name];
    this.handlers.set(name, (params, context) => {
      if (isParams(params)) return handler(params as ChatParams<Name>, context);
      const [fault] = isParams.errors ?? [];
      throw new WireError(WireCode.invalidParams, `In ${name}, params${fault?.instancePath} ${fault?.message}.`);
    });
  }

  async answer({ name, params }: ChatCall, context: Context): Promise<Record<string, unknown>> {
    const handler = this.handlers.get(name);
    if (!handler)
      throw new WireError(WireCode.methodNotFound, `The chat has no ${name.slice(0, 80)}.`, 'Update Tabduct.');
    return { ...(await handler(params, context)) };
  }
}
