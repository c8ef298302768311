import type { ChatNotice, ChatParams, ChatRequestName, ChatResult } from '../../../../protocol/chat.ts';
import type { EndReason } from '../../../../protocol/generated/chat-types.ts';
import { NoAnswer, WireCode, WireError } from '../../../../protocol/wire/errors.ts';
import { methods } from '../../../../protocol/wire/methods.ts';
import { modelVariables } from '../builtin/models/variables.ts';
import { Exit } from '../call/exit-codes.ts';
import { ENDINGS } from '../chat/history/export.ts';
import { preferredPort } from '../setup/registration.ts';
import { describeError } from '../setup/report.ts';
import { stateHome } from '../state/home.ts';
import { ensureHub, type HubConnection } from '../state/hub-client.ts';
import { hubMethods } from '../state/hub-messages.ts';
import { withoutKeys } from '../state/keys.ts';
import { Terminal } from './terminal.ts';

/** What a shell reports for a program that Ctrl-C ended. */
const STOPPED = 130;

const EXIT_CODES: Record<EndReason, number> = {
  done: Exit.ok,
  limit: Exit.failed,
  refused: Exit.failed,
  failed: Exit.failed,
  crashed: Exit.failed,
  sign_in: Exit.refused,
  stopped: STOPPED,
  steered: STOPPED,
};

type Task = ChatParams<'shell/run'>;

/** Resolves with the exit code. */
export async function runTask(message: Task['message'], { json = false }): Promise<number> {
  const home = stateHome();
  const terminal = new Terminal(json, process.stdin.isTTY && process.stderr.isTTY && !message.settings?.autoApprove);
  const env = Object.fromEntries(
    Object.entries(process.env).map(([name, value = '']) => [name.replace(/^path$/i, 'PATH'), value]),
  );
  // The model is this task's too, and not that of every later chat.
  const hubEnv = { ...withoutKeys(process.env), ...modelVariables() };
  const hub = await ensureHub({ home, port: preferredPort(home), env: hubEnv }).catch((error: unknown) =>
    terminal.fail(describeError(error)),
  );
  if (!hub) return Exit.unreachable;
  try {
    return await follow(hub, { message, env }, terminal);
  } catch (error) {
    terminal.fail(
      error instanceof NoAnswer ? 'The hub ended during the task. The history has what it did.' : describeError(error),
    );
    if (error instanceof NoAnswer) return Exit.unreachable;
    const isFault = error instanceof WireError && error.code === WireCode.internal;
    return terminal.started || isFault ? Exit.failed : Exit.usage;
  } finally {
    terminal.close();
    hub.close();
  }
}

async function follow(
  { peer }: HubConnection,
  task: Pick<Task, 'message' | 'env'>,
  terminal: Terminal,
): Promise<number> {
  const request = async <Name extends ChatRequestName>(
    name: Name,
    params: ChatParams<Name>,
  ): Promise<ChatResult<Name>> =>
    (await peer.request(hubMethods.chat, { name, params: { ...(params as object) } })) as ChatResult<Name>;
  peer.listen(methods.chatNotice, (call) => {
    const notice = call as ChatNotice;
    if (notice.name === 'chats/events') for (const event of notice.params.events) terminal.show(event);
  });
  // The user may have answered in the panel first.
  terminal.onAnswer = (id, optionId) => void request('shell/answer', { id, optionId }).catch(() => {});
  // Leaving at once is safe too: the task ends with the connection.
  const leave = (): never => process.exit(STOPPED);
  process.stdout.on('error', leave);
  process.once('SIGINT', () => {
    process.on('SIGINT', leave);
    request('shell/stop', {}).catch(() => {});
  });
  const permissions = terminal.canAsk ? 'ask' : 'deny';
  const end = await request('shell/run', { ...task, cwd: process.cwd(), permissions });
  if (end.reason !== 'done') terminal.fail([end.message ?? ENDINGS[end.reason], end.fix].filter(Boolean).join('\n'));
  return EXIT_CODES[end.reason];
}
