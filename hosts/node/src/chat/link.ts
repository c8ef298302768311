import {
  type ChatAskName,
  ChatHandlers,
  type ChatNoticeName,
  type ChatNoticeParams,
  type ChatParams,
  type ChatRequestName,
  type ChatResult,
} from '../../../../protocol/chat.ts';
import { errorResult, ToolError } from '../../../../protocol/errors.ts';
import type { Agent, CallParams, CallResult, ToolArguments, ToolName } from '../../../../protocol/generated/types.ts';
import { parseArguments } from '../../../../protocol/tools.ts';
import { methods } from '../../../../protocol/wire/methods.ts';
import type { Peer } from '../../../../protocol/wire/peer.ts';
import { type Origin, relayMethods } from '../state/chat-messages.ts';
import { Problem } from '../state/problem.ts';
import type { Link } from './services.ts';

/** The chat process's end of the pipe to the hub. */
export class HubLink implements Link {
  private readonly handlers = new ChatHandlers<ChatRequestName, Origin>();
  private readonly tools = new Map<
    string,
    (call: CallParams, signal: AbortSignal) => CallResult | Promise<CallResult>
  >();
  private readonly calls = new Map<number, AbortController>();
  private readonly closeListeners: ((connection: number) => void)[] = [];
  private readonly holds = new Set<object>();

  constructor(private readonly peer: Peer) {
    peer.handle(relayMethods.request, ({ call, origin }) => this.handlers.answer(call, origin));
    peer.handle(relayMethods.tool, (call, id) => this.runTool(call, id));
    peer.listen(methods.cancel, ({ id }) => this.calls.get(id)?.abort());
    peer.listen(relayMethods.closed, ({ connection }) => {
      for (const listener of this.closeListeners) listener(connection);
    });
  }

  handle<Name extends ChatRequestName>(
    name: Name,
    handler: (params: ChatParams<Name>, origin: Origin) => ChatResult<Name> | Promise<ChatResult<Name>>,
    from: 'browser' | 'anyone' = 'browser',
  ): void {
    this.handlers.handle(name, (params, origin) => {
      if (from === 'anyone' || origin.instanceId) return handler(params, origin);
      throw new Problem(`Only a browser may send ${name}.`, 'Use the side panel.');
    });
  }

  tool<Name extends ToolName>(
    name: Name,
    handler: (args: ToolArguments[Name], agent: Agent, signal: AbortSignal) => CallResult | Promise<CallResult>,
  ): void {
    this.tools.set(name, (call, signal) => handler(parseArguments(name, call.arguments), call.agent, signal));
  }

  notify<Name extends ChatNoticeName>(name: Name, params: ChatNoticeParams<Name>, connection?: number): void {
    this.peer.notify(relayMethods.notice, { connection, call: { name, params: { ...params } } });
  }

  async ask<Name extends ChatAskName>(
    instanceId: string,
    name: Name,
    params: ChatParams<Name>,
  ): Promise<ChatResult<Name>> {
    const call = { name, params: Object.assign({}, params) };
    return (await this.peer.request(relayMethods.ask, { instanceId, call })) as ChatResult<Name>;
  }

  onClose(listener: (connection: number) => void): void {
    this.closeListeners.push(listener);
  }

  hold(): () => void {
    const hold = {};
    const report = (): void => this.peer.notify(relayMethods.busy, { busy: this.holds.size > 0 });
    this.holds.add(hold);
    report();
    return () => {
      if (this.holds.delete(hold)) report();
    };
  }

  private async runTool(call: CallParams, id: number): Promise<CallResult> {
    const controller = new AbortController();
    this.calls.set(id, controller);
    try {
      const run = this.tools.get(call.tool);
      if (!run) throw new ToolError('UNKNOWN_TOOL', `This hub does not run ${call.tool}.`, 'Update Tabduct.');
      return await run(call, controller.signal);
    } catch (error) {
      return errorResult(ToolError.from(error));
    } finally {
      this.calls.delete(id);
    }
  }
}
