// Times a long chat in the real panel: npm run build && node --import tsx extension/test/chat/measure.ts
import { randomUUID } from 'node:crypto';
import { ChatStore, newInfo } from '../../../hosts/node/src/chat/history/store.ts';
import { startRig, until } from '../rig/index.ts';
import { openPanel } from './panel.ts';

const EVENTS = 5000;
const RUNS = 7;
const PIXELS_A_FRAME = 100;

const ANSWER = `The **three** cheapest are below, with [their terms](https://shop.test/terms).

| Item | Price |\n|---|--:|\n| Socks | 4 |\n| Boots | 90 |

- Delivery takes \`2\` days\n- Returns are free\n\n\`\`\`json\n{ "total": 94 }\n\`\`\``;

/** Twenty events: a message, thinking, four steps, and an answer in eight pieces. */
function turn(number) {
  const steps = [0, 1, 2, 3].flatMap((index) => [
    { type: 'step', id: `${number}.${index}`, title: 'click', status: 'in_progress', input: '{"ref":"e12"}' },
    { type: 'step', id: `${number}.${index}`, status: 'completed', output: 'button "Next" [e12]\n'.repeat(40) },
  ]);
  const piece = Math.ceil(ANSWER.length / 8);
  return [
    { type: 'message', text: `Compare the prices on page ${number}`, agent: 'builtin' },
    { type: 'thought', text: 'The list is sorted by name, ' },
    { type: 'thought', text: 'so I sort it by price.' },
    ...steps,
    ...Array.from({ length: 8 }, (_, index) => ({
      type: 'text',
      text: ANSWER.slice(index * piece, (index + 1) * piece),
    })),
    { type: 'end', reason: 'done', ms: 9000, inputTokens: 4000, outputTokens: 300 },
  ];
}

function writeChat(store, text) {
  const id = randomUUID();
  const log = store.log(id);
  for (let number = 1; number <= EVENTS / turn(0).length; number++) for (const entry of turn(number)) log.append(entry);
  store.writeInfo(newInfo(id, { text, agent: 'builtin' }, Date.now()));
}

/** From the click in the history to the frame after the one that drew the last answer. */
async function timeOpening(title) {
  const start = performance.now();
  [...document.querySelectorAll('.past button')].find((each) => each.textContent.startsWith(title)).click();
  while (!document.querySelector('.run:last-child > .end')) await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);
  return performance.now() - start;
}

/** The times between frames while it scrolls to the first message. */
async function timeScrolling(pixels) {
  const list = document.querySelector('.transcript > section');
  const isAtTop = () => list.querySelector('.message p').textContent.endsWith('page 1');
  const gaps = [];
  for (let last = await new Promise(requestAnimationFrame); !isAtTop(); ) {
    list.scrollTop -= pixels;
    const now = await new Promise(requestAnimationFrame);
    gaps.push(now - last);
    last = now;
  }
  return gaps;
}

const at = (values, share) => values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)].toFixed(0);

const rig = await startRig();
try {
  const titles = Array.from({ length: RUNS }, (_, run) => `Long chat ${run}`);
  for (const title of titles) writeChat(new ChatStore(rig.home), title);
  await rig.open('<title>Shop</title>');
  const panel = await openPanel(rig);
  const openings = [];
  for (const title of titles) {
    await panel.press('History');
    await until(() => panel.has(`More for ${title}`));
    openings.push(await panel.evaluate(timeOpening, title));
  }
  console.log(`Opening ${EVENTS} events: median ${at(openings, 0.5)} ms, slowest ${at(openings, 1)} ms of ${RUNS}`);
  const gaps = await panel.evaluate(timeScrolling, PIXELS_A_FRAME);
  const late = gaps.filter((gap) => gap > 25).length;
  console.log(`Scrolling: ${gaps.length} frames, median ${at(gaps, 0.5)} ms, slowest ${at(gaps, 1)} ms, ${late} late`);
} finally {
  await rig.close();
}
