import assert from 'node:assert/strict';
import { test } from 'node:test';
import { DEFAULT_SETTINGS } from '../consent/state.ts';
import { faultOf } from './check.ts';
import { judgeDue, nextTime } from './timing.ts';

process.env.TZ = 'Europe/Berlin';
const at = (text) => Date.parse(text);
const cron = (pattern) => ({ kind: 'cron', pattern });
const START = at('2030-01-07T08:00');
const scheduleOf = (when, rest) => ({ when, enabled: true, since: START, handledUntil: START, ...rest });

function timesOf(when, from, count) {
  const times = [nextTime(when, from, from)];
  while (times.length < count) times.push(nextTime(when, from, times.at(-1)));
  return times.map((time) => new Date(time).toISOString().slice(5, 16));
}

test('cron follows local time, and runs once on the days when the clocks change', () => {
  assert.deepEqual(timesOf(cron('0 9 * * *'), at('2030-03-30T00:00'), 2), ['03-30T08:00', '03-31T07:00']);
  const daysOf = (from) => timesOf(cron('30 2 * * *'), at(from), 3).map((time) => time.slice(0, 5));
  assert.deepEqual(daysOf('2030-03-30T00:00'), ['03-30', '03-31', '04-01']);
  assert.deepEqual(daysOf('2030-10-26T00:00'), ['10-26', '10-27', '10-28']);
});

test('the next time is never in the past, also in the hour that repeats', () => {
  for (let after = at('2030-10-26T23:50Z'); after < at('2030-10-27T02:10Z'); after += 7 * 60_000)
    assert.ok(nextTime(cron('*/15 * * * *'), 0, after) > after, new Date(after).toISOString());
});

test('an interval does not drift when a run is late', () => {
  assert.equal(nextTime({ kind: 'interval', minutes: 30 }, START, at('2030-01-07T09:41')), at('2030-01-07T10:00'));
});

test('missed times come to one run if the latest is under 12 hours old, and a run in progress skips them', () => {
  const daily = scheduleOf(cron('0 9 * * *'));
  const verdicts = ['07T08:59', '07T09:00', '10T20:59', '10T21:01'].map((now) => judgeDue(daily, at(`2030-01-${now}`)));
  assert.deepEqual(verdicts, ['wait', 'run', 'run', 'miss']);
  const now = at('2030-01-07T09:00');
  assert.equal(judgeDue({ ...daily, running: { chatId: 'a', startedAt: START } }, now), 'skip');
  assert.equal(judgeDue({ ...daily, enabled: false }, now), 'wait');
  assert.equal(judgeDue(scheduleOf({ kind: 'once', at: now }, { handledUntil: now }), now + 1), 'wait');
});

test('a plan that cannot run is refused with its fault', () => {
  const plan = { name: 'N', prompt: 'P', agent: 'builtin', when: cron(' 0 9 * * MON-FRI '), sites: ['Example.com/a'] };
  const filter = { ...DEFAULT_SETTINGS.filter, block: ['bank.test'] };
  const faultWith = (change) => faultOf({ ...plan, ...change }, filter, START);
  assert.equal(faultWith({ webhook: 'https://hooks.test/a?b' }), undefined);
  for (const pattern of ['', 'daily', '* * * * * *', '0 9 30 2 *', '61 * * * *', '2031-01-01T09:00'])
    assert.equal(faultWith({ when: cron(pattern) }), 'cron', pattern);
  for (const minutes of [0, 1.5, Number.NaN])
    assert.equal(faultWith({ when: { kind: 'interval', minutes } }), 'interval');
  for (const time of [START, Number.NaN]) assert.equal(faultWith({ when: { kind: 'once', at: time } }), 'time');
  for (const sites of [[], ['*'], ['file:///etc']]) assert.equal(faultWith({ sites }), 'sites');
  assert.equal(faultWith({ sites: ['a.test', 'bank.test'] }), 'blocked');
  for (const webhook of ['hooks.test', 'ftp://a.test', 'https://me:pw@a.test'])
    assert.equal(faultWith({ webhook }), 'webhook');
});
