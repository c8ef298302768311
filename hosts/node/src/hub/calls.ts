import { setMaxListeners } from 'node:events';
import { chatIdOf } from '../../../../protocol/agents.ts';
import { ToolError } from '../../../../protocol/errors.ts';
import { declarations } from '../../../../protocol/generated/declarations.ts';
import type { Agent, CallResult } from '../../../../protocol/generated/types.ts';
import { parseToolName } from '../../../../protocol/tools.ts';
import type { Token } from '../state/tokens.ts';
import type { Agents } from './agents.ts';
import { toResult } from './instance.ts';
import { MAX_CALLS, MAX_CALLS_PER_AGENT, MAX_CONVERSATION_LENGTH } from './limits.ts';
import type { Router } from './router.ts';

export interface ClientCall {
  token: Token;
  conversation?: string;
  tool: string;
  arguments: unknown;
  /** Aborting it cancels the call. The hub does so too, when the token is revoked. */
  controller: AbortController;
  progress(message: string): void;
}

/** Every call in flight, whichever way it came in. */
export class Calls {
  private readonly live = new Set<ClientCall>();
  private idleListeners: (() => void)[] = [];
  private refusing = false;

  constructor(
    private readonly router: Router,
    private readonly agents: Agents,
  ) {}

  get size(): number {
    return this.live.size;
  }

  /** Never rejects. */
  async run(call: ClientCall): Promise<CallResult> {
    const { token, controller } = call;
    try {
      this.admit(call);
      // A call to every browser listens once for each.
      setMaxListeners(0, controller.signal);
      const agent = token.chat?.agent ?? clientAgent(call);
      const result = await this.router
        .route({ ...call, agent, browser: token.chat?.instanceId, signal: controller.signal })
        .catch(toResult);
      await this.agents.refresh();
      if (this.agents.isCurrent(token)) return result;
      if (token.chat) throw taskEnded('unknown');
      throw new ToolError(
        'CANCELLED',
        'The token was revoked during the call.',
        'Ask the user for a new one.',
        'unknown',
      );
    } catch (error) {
      return toResult(error);
    } finally {
      this.live.delete(call);
      if (this.live.size === 0) for (const listener of this.idleListeners.splice(0)) listener();
    }
  }

  cancelRevoked(): void {
    for (const { token, controller } of this.live) if (!this.agents.isCurrent(token)) controller.abort();
  }

  /** Resolves at the first moment with no call in flight. */
  idle(): Promise<void> {
    return new Promise((resolve) => (this.live.size === 0 ? resolve() : this.idleListeners.push(resolve)));
  }

  refuseNew(): void {
    this.refusing = true;
  }

  private admit(call: ClientCall): void {
    const busy = (cause: string, next: string): ToolError => new ToolError('BUSY', cause, next, 'not_started');
    if (this.refusing) throw busy('The hub is restarting.', 'Try again in a moment.');
    const { chat } = call.token;
    if (chat && !this.agents.isCurrent(call.token)) throw taskEnded('not_started');
    if (chat?.readOnly && declarations[parseToolName(call.tool)].changes) {
      const next = 'Answer with your plan, and wait for the go-ahead.';
      throw new ToolError('READ_ONLY', 'The user wants a plan before anything changes.', next, 'not_started');
    }
    let own = 0;
    for (const { token } of this.live) if (token.id === call.token.id) own++;
    const wait = 'Wait for a call to end, then try again.';
    if (own >= MAX_CALLS_PER_AGENT) throw busy(`An agent may have ${MAX_CALLS_PER_AGENT} calls in flight.`, wait);
    if (this.live.size >= MAX_CALLS) throw busy(`The hub takes ${MAX_CALLS} calls at a time.`, wait);
    this.live.add(call);
  }
}

/** Only a delegate's token makes calls that belong to a task, whatever a client calls its conversation. */
function clientAgent({ token: { id, name }, conversation: given }: ClientCall): Agent {
  const posing = chatIdOf({ id, name, conversation: given }) !== undefined;
  return { id, name, conversation: (posing ? `client ${given}` : given)?.slice(0, MAX_CONVERSATION_LENGTH) };
}

const taskEnded = (outcome: 'unknown' | 'not_started'): ToolError =>
  new ToolError('CANCELLED', 'The task was stopped or has ended.', 'Make no more calls.', outcome);
