import { randomUUID } from 'node:crypto';
import type {
  AgentContext,
  RequestPermissionRequest,
  SessionUpdate,
  ToolCall,
  Usage,
} from '@agentclientprotocol/sdk/unstable';
import type { Answer } from './models/ask.ts';

export type Permission = 'once' | 'always' | 'no';

const OPTIONS = [
  { optionId: 'once', name: 'Allow', kind: 'allow_once' },
  { optionId: 'always', name: 'Allow in this chat', kind: 'allow_always' },
  { optionId: 'no', name: 'Reject', kind: 'reject_once' },
] as const;

/** Tells the ACP client what a session does. */
export class Reporter {
  /** Of the running turn. */
  usage: Usage = noUsage();
  /** Of the session. */
  private cost?: number;

  constructor(
    private readonly client: AgentContext,
    private readonly sessionId: string,
  ) {}

  startTurn(): void {
    this.usage = noUsage();
  }

  say(text: string): void {
    this.send({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } });
  }

  think(text: string): void {
    this.send({ sessionUpdate: 'agent_thought_chunk', content: { type: 'text', text } });
  }

  /** Some servers give every call the same id, so a step gets one of its own. */
  startStep(step: Omit<ToolCall, 'toolCallId'>): ToolCall {
    const started: ToolCall = { toolCallId: randomUUID(), status: 'in_progress', ...step };
    this.send({ sessionUpdate: 'tool_call', ...started });
    return started;
  }

  endStep({ toolCallId }: ToolCall, { text, isError }: { text?: string; isError: boolean }): void {
    const content = text ? [{ type: 'content', content: { type: 'text', text } } as const] : undefined;
    this.send({ sessionUpdate: 'tool_call_update', toolCallId, status: isError ? 'failed' : 'completed', content });
  }

  /** A step, not a message: it stays in the history and out of the answer. */
  warn(title: string): void {
    this.startStep({ title, kind: 'other', status: 'failed' });
  }

  async askPermission(toolCall: ToolCall, signal: AbortSignal): Promise<Permission> {
    const params: RequestPermissionRequest = { sessionId: this.sessionId, toolCall, options: [...OPTIONS] };
    const { outcome } = await this.client.request('session/request_permission', params);
    if (signal.aborted || outcome.outcome !== 'selected') return 'no';
    return OPTIONS.find(({ optionId }) => optionId === outcome.optionId)?.optionId ?? 'no';
  }

  /** `guess` stands in for the context's size when a server counts nothing. */
  count({ usage, cost }: Answer, guess: number, size: number): void {
    const { inputTokens = 0, outputTokens = 0, inputTokenDetails } = usage;
    this.usage.inputTokens += inputTokens;
    this.usage.outputTokens += outputTokens;
    this.usage.totalTokens += inputTokens + outputTokens;
    this.usage.cachedReadTokens = (this.usage.cachedReadTokens ?? 0) + (inputTokenDetails.cacheReadTokens ?? 0);
    if (cost !== undefined) this.cost = (this.cost ?? 0) + cost;
    const total = this.cost === undefined ? undefined : { amount: this.cost, currency: 'USD' };
    this.send({ sessionUpdate: 'usage_update', used: inputTokens + outputTokens || guess, size, cost: total });
  }

  private send(update: SessionUpdate): void {
    // It fails only when the client has gone, which ends this process.
    this.client.notify('session/update', { sessionId: this.sessionId, update }).catch(() => {});
  }
}

const noUsage = (): Usage => ({ totalTokens: 0, inputTokens: 0, outputTokens: 0 });
