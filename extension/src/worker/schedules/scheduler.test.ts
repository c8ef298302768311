import assert from 'node:assert/strict';
import { beforeEach, mock, test } from 'node:test';
import { setImmediate as settled } from 'node:timers/promises';
import { INITIAL_CONSENT } from '../../consent/state.ts';
import { Scheduler } from './scheduler.ts';

const MINUTE = 60_000;
const START = Date.parse('2030-01-07T00:00Z');
let alarm = null;
Object.defineProperty(globalThis, 'navigator', { value: {}, configurable: true });
globalThis.chrome = {
  alarms: { create: (_name, { when }) => (alarm = when), clear: () => (alarm = null) },
  i18n: { getMessage: (name) => name },
  notifications: { create: async () => {} },
  runtime: { getURL: String },
  windows: { getAll: async () => [] },
};
beforeEach(() => {
  process.env.TZ = 'UTC';
  navigator.onLine = true;
  mock.timers.reset();
  mock.timers.enable({ apis: ['Date'], now: START });
});

/** A scheduler on a worker whose host starts every run, and ends none by itself. */
async function withSchedules(...whens) {
  const [sent, grants, listeners] = [[], new Set(), {}];
  const plan = { sites: [], level: 'read', enabled: true, since: START, handledUntil: START };
  const schedules = {
    all: whens.map((when, id) => ({ ...plan, id, name: `S${id}`, when })),
    onChange: (listener) => (listeners.change = listener),
    async update(id, change) {
      this.all = this.all.map((each) => (each.id === id ? { ...each, ...change } : each));
      listeners.change();
    },
  };
  const link = {
    status: { state: 'connected' },
    onChange() {},
    onChatNotice: (listener) => (listeners.notice = listener),
    chat: async (name, params) => sent.push({ name, ...params }),
  };
  const consent = {
    current: INITIAL_CONSENT,
    onChange() {},
    byUser: ({ agent }) => grants.add(agent),
    byOther: ({ agent }) => grants.delete(agent),
  };
  const scheduler = new Scheduler({ schedules, link, consent });
  await settled();
  /** Chrome fires an alarm that was slept through as the machine wakes. */
  const wakeAt = async (time) => {
    mock.timers.setTime(time);
    scheduler.wake();
    await settled();
  };
  const runUntil = async (time) => {
    while (alarm !== null && alarm <= time) await wakeAt(alarm);
  };
  const hear = async (name, info) => {
    listeners.notice({ name, params: { info, reason: 'done', answer: '' } });
    await settled();
  };
  const started = () => sent.filter(({ name }) => name === 'chats/send');
  return { schedules, sent, grants, started, wakeAt, runUntil, hear };
}

const once = { kind: 'once', at: START + MINUTE };

test('two runs go at once, and the next starts when one ends', async () => {
  const { started, grants, runUntil, hear } = await withSchedules(once, once, once);
  await runUntil(START + 10 * MINUTE);
  assert.deepEqual([started().length, grants.size], [2, 2]);
  await hear('chats/ended', { id: started()[0].chatId, kind: 'schedule' });
  assert.deepEqual([started().map(({ schedule }) => schedule.id), grants.size], [[0, 1, 2], 2]);
});

test('after 30 minutes a run loses its grant and is stopped', async () => {
  const { schedules, sent, grants, runUntil } = await withSchedules(once);
  await runUntil(once.at + 30 * MINUTE - 1);
  assert.equal(grants.size, 1);
  await runUntil(once.at + 30 * MINUTE);
  assert.deepEqual([grants.size, schedules.all[0].last.outcome, alarm], [0, 'timed_out', null]);
  assert.deepEqual(sent.at(-1), { name: 'chats/stop', chatId: sent[0].chatId });
});

test('no notice from the host starts a run', async () => {
  const { started, grants, hear } = await withSchedules(once);
  for (const name of ['chats/changed', 'chats/ended', 'chat/lost'])
    await hear(name, { id: crypto.randomUUID(), kind: 'schedule', schedule: { id: 0 } });
  assert.deepEqual([started(), grants.size], [[], 0]);
});

test('a daily time follows a change of the time zone', async () => {
  const { schedules, runUntil } = await withSchedules({ kind: 'cron', pattern: '0 9 * * *' });
  process.env.TZ = 'Europe/Helsinki';
  await runUntil(Date.parse('2030-01-07T07:10Z'));
  assert.equal(schedules.all[0].running?.startedAt, Date.parse('2030-01-07T07:00Z'));
});

for (const [isBack, waited] of [
  [true, 30_000],
  [false, 2 * MINUTE],
]) {
  test(`after a sleep, a run waits ${waited / 1000} s for a network that ${isBack ? 'comes back' : 'stays away'}`, async () => {
    const { schedules, wakeAt, runUntil } = await withSchedules(once);
    const morning = START + 480 * MINUTE;
    navigator.onLine = false;
    await wakeAt(morning);
    navigator.onLine = isBack;
    await runUntil(morning + 5 * MINUTE);
    assert.equal(schedules.all[0].running.startedAt, morning + waited);
  });
}
