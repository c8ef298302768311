import assert from 'node:assert/strict';
import { until } from '../rig/index.ts';

export const nextCard = (rig) => until(async () => (await rig.view()).cards[0], { what: 'a card' });

/** Answers with the command that a card's buttons send. `rig.answerCard` presses the real button, and is slower. */
export async function answer(rig, details = {}) {
  const card = await nextCard(rig);
  await rig.command({ type: 'answer', card: card.id, answer: { approved: true, ...details } });
  return card;
}

/** Runs a call that is expected to ask, and answers it. */
export async function answering(rig, call, details) {
  let early = null;
  const ended = call.then((reply) => {
    early = reply;
    return reply;
  });
  const found = await until(async () => (await rig.view()).cards[0] ?? early, { what: 'a card' });
  assert.ok(found !== early, `The call ended without a card: ${early?.text}`);
  const card = await answer(rig, details);
  return { card, ...(await ended) };
}

export function assertRefused(reply, code) {
  assert.equal(reply.code, code, reply.text);
}

export const tabIdIn = (text) => /\b[a-z\d]+:\d+\b/.exec(text)[0];

/** Takes a tab elsewhere as its page or its user would. */
export async function goTo(tab, url) {
  await tab.evaluate((to) => void setTimeout(() => location.assign(to)), url);
  await arrived(tab, url);
}

export function arrived(tab, url) {
  return until(async () => {
    const info = await tab.info();
    return info.url === url && info.status === 'complete';
  });
}

/** Moves the worker's clock on, and fires the timers that would have come due. `installClock` has to run first. */
export const advanceClock = (rig, ms) => rig.worker.evaluate((by) => globalThis.advanceClock(by), ms);

export function installClock(rig) {
  return rig.worker.evaluate(`{
    if (!globalThis.advanceClock) {
      const [realNow, realSet, realClear] = [Date.now, setTimeout, clearTimeout];
      const timers = new Map();
      let offset = 0;
      Date.now = () => realNow() + offset;
      globalThis.setTimeout = (run, delay = 0) => {
        const id = realSet(() => (timers.delete(id), run()), delay);
        timers.set(id, { run, at: Date.now() + delay });
        return id;
      };
      globalThis.clearTimeout = (id) => (timers.delete(id), realClear(id));
      // The clock is put back afterwards, since the hub's and the pages' have not moved.
      globalThis.advanceClock = (by) => {
        offset = by;
        for (const [id, { run, at }] of [...timers].sort(([, a], [, b]) => a.at - b.at)) {
          if (at <= Date.now() && timers.has(id)) (clearTimeout(id), run());
        }
        offset = 0;
      };
    }
  }`);
}

/** Lets the call's 50 s run out while its card waits, and returns the token for `commit`. */
export async function park(rig, call) {
  await nextCard(rig);
  await advanceClock(rig, 51_000);
  const reply = await call;
  assertRefused(reply, 'APPROVAL_PENDING');
  return /token: (\S+)/.exec(reply.text)[1];
}
