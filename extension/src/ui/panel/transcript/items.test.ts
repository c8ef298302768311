import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Transcript } from './items.ts';

const numbered = (entries) => entries.map((entry, index) => ({ seq: index + 1, time: index, ...entry }));

const TURN = numbered([
  { type: 'message', text: 'Go', agent: 'a' },
  { type: 'plan', entries: [{ text: 'Look', status: 'pending' }] },
  { type: 'text', text: 'I will ' },
  { type: 'text', text: 'look.' },
  { type: 'step', id: 's1', title: 'Read', status: 'in_progress' },
  { type: 'text', text: '\n' },
  { type: 'thought', text: 'Hm' },
  { type: 'thought', text: 'm' },
  { type: 'permission', id: 'p1', title: 'Run', options: [] },
  { type: 'answer', id: 'p1', optionId: 'no' },
  { type: 'step', id: 's2', title: 'Click' },
  { type: 'text', text: 'Done.' },
  { type: 'step', id: 's1', status: 'completed' },
  { type: 'plan', entries: [{ text: 'Look', status: 'completed' }] },
  { type: 'end', reason: 'done', ms: 5 },
]);

test('pieces are joined, steps in a row are grouped, and later events change their rows', () => {
  const transcript = new Transcript();
  transcript.add(TURN);
  const [, plan, , work, , end] = transcript.items;
  assert.deepEqual(
    transcript.items.map(({ type, revision }) => `${type} ${revision}`),
    ['message 1', 'plan 14', 'text 4', 'work 13', 'text 12', 'end 15'],
  );
  assert.equal(plan.entries[0].status, 'completed');
  assert.deepEqual(
    work.entries.map(({ title, text, status, answer }) => [title ?? text, status ?? answer?.optionId]),
    [
      ['Read', 'completed'],
      ['Hmm', undefined],
      ['Run', 'no'],
      ['Click', undefined],
    ],
  );
  assert.deepEqual([end.answer, end.asked.text], ['I will look.\n\nDone.', 'Go']);
});

test('events that come twice count once', () => {
  const [whole, pieced] = [new Transcript(), new Transcript()];
  whole.add(TURN);
  for (const events of [TURN.slice(0, 4), TURN.slice(2, 9), TURN]) pieced.add(events);
  assert.deepEqual(pieced.items, whole.items);
});
