import type { Agent } from './generated/types.ts';

/** client: holds a token of its own. chat: a side-panel chat. run: one run of a schedule. */
export type AgentKind = 'client' | 'chat' | 'run';

/** The one chat agent that has neither files nor a shell. */
export const BUILTIN_AGENT = 'builtin';

const TASK_PREFIX = 'task:';

export const chatAgentId = (chatId: string): string => `chat:${chatId}`;
export const runAgentId = (chatId: string): string => `run:${chatId}`;

export function kindOf(agentId: string): AgentKind {
  if (agentId.startsWith('chat:')) return 'chat';
  return agentId.startsWith('run:') ? 'run' : 'client';
}

/** A delegate calls under its caller's id. It holds no grant of its own, so it can never have more than the caller. */
export function delegateOf(caller: Agent, agentName: string, chatId: string): Agent {
  const name = `${agentName.slice(0, 24)} for ${caller.name}`.slice(0, 64);
  return { id: caller.id, name, conversation: `${TASK_PREFIX}${chatId}` };
}

/** The chat that makes a call, if one does. */
export function chatIdOf({ id, conversation }: Agent): string | undefined {
  if (kindOf(id) !== 'client') return id.slice(id.indexOf(':') + 1);
  return conversation?.startsWith(TASK_PREFIX) ? conversation.slice(TASK_PREFIX.length) : undefined;
}
