import { BUILTIN_AGENT, chatIdOf } from '../../../../protocol/agents.ts';
import { ToolError } from '../../../../protocol/errors.ts';
import type { ChatAgent } from '../../../../protocol/generated/chat-types.ts';
import { messageOf, WireError } from '../../../../protocol/wire/errors.ts';
import type { WorkerState } from '../state/state.ts';
import type { Job } from './job.ts';

/** Waits for the chat process within a call, and turns its refusal into the call's. */
export function fromChat<T>(job: Job, request: Promise<T>): Promise<T> {
  const refuse = (error: unknown): never => {
    const next = (error instanceof WireError && error.fix) || 'Tell the user.';
    throw new ToolError('NOT_ALLOWED', messageOf(error), next, 'not_started');
  };
  return job.abortable(request.catch(refuse));
}

/** The installed agent of that name. With no name: the caller's own, or the one last used, or the built-in one. */
export async function chooseAgent({ link }: WorkerState, job: Job, name: string | undefined): Promise<ChatAgent> {
  const chatId = chatIdOf(job.agent);
  const { agents, last } = await fromChat(job, link.chat('agents/list', {}));
  const own = chatId && (await fromChat(job, link.chat('chats/open', { chatId, after: Number.MAX_SAFE_INTEGER })));
  const wanted = name ?? (own ? own.info.agent : last) ?? BUILTIN_AGENT;
  const installed = agents.filter((agent) => agent.installed);
  const found = installed.find((agent) => agent.name === wanted);
  if (found) return found;
  const next = `Pass one of these as runner: ${installed.map((agent) => agent.name).join(', ')}.`;
  throw new ToolError(
    'INVALID_ARGUMENT',
    `No agent named ${JSON.stringify(wanted)} is installed.`,
    next,
    'not_started',
  );
}
