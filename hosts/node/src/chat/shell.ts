import { randomUUID } from 'node:crypto';
import type { Origin } from '../state/chat-messages.ts';
import { Problem } from '../state/problem.ts';
import type { AgentCatalog } from './agents/catalog.ts';
import { isRemote } from './agents/remote.ts';
import type { Link } from './services.ts';
import { MAX_RUNNING, type Places } from './tasks/places.ts';
import type { Chats } from './turns/chats.ts';
import type { Followers } from './turns/followers.ts';

/** Comes before the chat's log has begun. */
const QUEUED = { type: 'note', topic: 'queue', text: `Queued, as ${MAX_RUNNING} tasks run already.`, seq: 0 } as const;

/** Serves `tabduct task run`. A connection has one task, reaches no other, and takes it along when it ends. */
export function addShellTasks(
  link: Link,
  chats: Chats,
  followers: Followers,
  agents: AgentCatalog,
  places: Places,
): void {
  const tasks = new Map<number, { chatId: string; started: Promise<unknown>; giveUp(): void }>();
  const stop = async (connection: number): Promise<void> => {
    const task = tasks.get(connection);
    task?.giveUp();
    await task?.started.then(
      () => chats.stop(task.chatId),
      () => {},
    );
  };
  const taskOf = ({ connection }: Origin): string => {
    const task = tasks.get(connection);
    if (task) return task.chatId;
    throw new Problem('This connection runs no task.', 'Send shell/run first.');
  };

  link.handle(
    'shell/run',
    async ({ message, cwd, env, permissions }, { connection, agent: caller }) => {
      if (!caller || tasks.has(connection)) throw new Problem('A shell runs one task.', 'Run `tabduct task run`.');
      const chatId = randomUUID();
      followers.connect(chatId, connection);
      let settle = (_hasPlace: boolean): void => {};
      const placed = new Promise<boolean>((resolve) => {
        settle = resolve;
      });
      const started = agents.resolve(message.agent, env).then(async (launch) => {
        if (places.claim(chatId, () => settle(true))) followers.tell(chatId, { ...QUEUED, time: Date.now() });
        if (!(await placed)) return undefined;
        const folder = message.settings?.folder ?? launch.folder ?? (isRemote(launch) ? '' : cwd);
        return chats.send(
          { ...message, chatId, settings: { ...message.settings, folder } },
          { kind: 'delegate', caller: { id: caller.id, name: caller.name }, permissions, env },
        );
      });
      tasks.set(connection, { chatId, started, giveUp: () => settle(false) });
      const end = await started.then((turn) => turn?.ended).finally(() => places.leave(chatId));
      if (!end) return { reason: 'stopped' };
      // The user may have taken the chat over in the panel.
      if (end.reason !== 'steered') await chats.rest(chatId);
      return { reason: end.reason, message: end.message, fix: end.fix };
    },
    'anyone',
  );
  link.handle('shell/stop', (_, { connection }) => stop(connection).then(() => ({})), 'anyone');
  link.handle(
    'shell/answer',
    ({ id, optionId }, origin) => {
      chats.answer(taskOf(origin), id, optionId);
      return {};
    },
    'anyone',
  );
  link.onClose((connection) => {
    const task = tasks.get(connection);
    if (task && chats.info(task.chatId)?.kind !== 'panel') void stop(connection);
    tasks.delete(connection);
  });
}
