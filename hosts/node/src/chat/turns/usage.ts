import type { Usage, UsageUpdate } from '@agentclientprotocol/sdk/unstable';
import type { ChatUsage } from '../../../../../protocol/generated/chat-types.ts';
import type { Session } from '../acp/session.ts';

/** Some agents count cached and thinking tokens apart, and some within the other two. The total tells which. */
export function tokensOf(usage: Usage | null | undefined): { inputTokens?: number; outputTokens?: number } {
  if (!usage || !Number.isFinite(usage.inputTokens + usage.outputTokens)) return {};
  const { inputTokens, outputTokens, totalTokens } = usage;
  const input = inputTokens + (usage.cachedReadTokens ?? 0) + (usage.cachedWriteTokens ?? 0);
  const output = outputTokens + (usage.thoughtTokens ?? 0);
  return input + output <= totalTokens ? { inputTokens: input, outputTokens: output } : { inputTokens, outputTokens };
}

/** An agent reports its session's cost so far, and a chat may have had several sessions. */
export function withUpdate(usage: ChatUsage, { used, size, cost }: UsageUpdate, session: Session): ChatUsage {
  const context = { used, size };
  if (!cost) return { ...usage, context };
  const before = usage.cost?.currency === cost.currency ? usage.cost.amount - session.cost : 0;
  session.cost = cost.amount;
  return { ...usage, context, cost: { amount: before + cost.amount, currency: cost.currency } };
}
