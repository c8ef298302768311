// What the chat process costs, and how fast it serves a long history. docs/chat.md has the results.
import { randomUUID } from 'node:crypto';
import { ChatStore, newInfo } from '../../hosts/node/src/chat/history/store.ts';
import { FakePanel } from '../../hosts/node/test/chat/panel.ts';
import { Setting } from '../../hosts/node/test/hub/setting.ts';

const setting = await new Setting().setUp();
const store = new ChatStore(setting.home);

function addChat(length: number): string {
  const message = { type: 'message', text: 'Compare the kettles', agent: 'builtin' } as const;
  const info = newInfo(randomUUID(), message, Date.now());
  const log = store.log(info.id);
  log.append(message);
  for (let n = 1; n < length; n++) {
    log.append(
      n % 2
        ? { type: 'text', text: 'word '.repeat(20) }
        : { type: 'step', id: `${n}`, title: 'click', output: 'line\n'.repeat(100) },
    );
  }
  store.writeInfo(info);
  return info.id;
}

async function time(what: string, runs: number, work: () => Promise<unknown>): Promise<void> {
  const times: number[] = [];
  while (times.length < runs) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  console.log(`${what}: ${times.sort((a, b) => a - b)[runs >> 1].toFixed(0)} ms`);
}

try {
  for (let n = 0; n < 999; n++) addChat(50);
  const chatId = addChat(5000);
  await setting.startHub();
  const panel = await FakePanel.open(setting);
  await time('The first request, which starts the chat process', 1, () => panel.request('chats/close', { chatId }));
  await time('A chat of 5,000 events', 9, () => panel.request('chats/open', { chatId }));
  await time('The first list of 1,000 chats', 1, () => panel.request('chats/list'));
  await time('A search through all of them', 5, () => panel.request('chats/list', { query: 'absent' }));
} finally {
  await setting.close();
}
