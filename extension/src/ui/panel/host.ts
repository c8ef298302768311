import type {
  ChatNotice,
  ChatNoticeName,
  ChatNoticeParams,
  ChatParams,
  ChatRequestName,
  ChatResult,
} from '../../../../protocol/chat.ts';
import { messageOf } from '../../../../protocol/wire/errors.ts';
import { CHAT_PORT } from '../contract.ts';
import { ask, listen, problem } from '../shared/worker.ts';

const notices = new EventTarget();
listen<ChatNotice>(CHAT_PORT, ({ name, params }) => notices.dispatchEvent(new CustomEvent(name, { detail: params })));

/** Asks the chat process. The error's message holds the cause and the next step. */
export async function request<Name extends ChatRequestName>(
  name: Name,
  params: ChatParams<Name>,
): Promise<ChatResult<Name>> {
  const { error, result } = await ask({ type: 'chat', name, params });
  if (error !== undefined) throw new Error(error);
  return result as ChatResult<Name>;
}

/** Runs what the user asked for. A failure is shown at the top of the panel, and the result is then `undefined`. */
export async function attempt<Result>(action: () => Promise<Result>): Promise<Result | undefined> {
  problem.value = undefined;
  try {
    return await action();
  } catch (error) {
    problem.value = messageOf(error);
    return undefined;
  }
}

/** Returns the function that stops listening. */
export function onNotice<Name extends ChatNoticeName>(
  name: Name,
  listener: (params: ChatNoticeParams<Name>) => void,
): () => void {
  const hear = (event: Event): void => listener((event as CustomEvent).detail);
  notices.addEventListener(name, hear);
  return () => notices.removeEventListener(name, hear);
}
