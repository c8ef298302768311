import assert from 'node:assert/strict';
import { test } from 'node:test';
import { refIn, until, useRig } from '../rig/index.ts';
import { goTo } from './helpers.ts';

const rig = useRig();

/** Runs a job under default settings while `respond` plays the user, and resolves with the cards that it raised. */
async function cardsOf(job, respond) {
  const cards = [];
  let isOver = false;
  const work = job().finally(() => {
    isOver = true;
  });
  const user = (async () => {
    for (;;) {
      const card = await until(async () => isOver || (await rig.view()).cards[0]);
      if (card === true) return;
      cards.push(card.question);
      await rig.command({ type: 'answer', card: card.id, answer: { approved: true, ...(await respond?.(card)) } });
    }
  })();
  await Promise.all([work, user]);
  return cards;
}

test('ten edit-and-check rounds on a localhost app, with scripts and a login, raise 2 cards', async () => {
  let build = 0;
  rig.site.route('/app', ({ headers, method }, response) => {
    if (method === 'POST') return response.writeHead(303, { 'set-cookie': 'user=dev', location: '/app' }).end();
    const login =
      '<form method=post><label>Email <input name=email></label><label>Password <input name=pw type=password></label><button>Sign in</button></form>';
    const app = `<h1>Build ${build}</h1><label>Title <input id=field></label><button onclick="console.log(saved = field.value)">Save</button>`;
    return response.writeHead(200, { 'content-type': 'text/html' }).end(headers.cookie ? app : login);
  });
  const tab = await rig.openShared(rig.site.url('/app', 'localhost'));
  const fillIn = async (fields, button) => {
    const outline = await tab.ok('get_dom_snapshot');
    const typing = Object.entries(fields).map(([name, text]) => ({ action: 'type', ref: refIn(outline, name), text }));
    await tab.ok('act', { steps: [...typing, { action: 'click', ref: refIn(outline, button) }] });
  };
  const job = async () => {
    await fillIn({ Email: 'dev@example.com', Password: 'dev' }, 'Sign in');
    for (build = 1; build <= 10; build++) {
      await tab.ok('navigate', { history: 'reload' });
      await fillIn({ Title: `round ${build}` }, 'Save');
      const code = "return document.querySelector('h1').textContent + ', ' + saved";
      assert.match(await tab.ok('execute_script', { code }), new RegExp(`Build ${build}, round ${build}`));
      assert.match(await tab.ok('get_console_logs'), new RegExp(`round ${build}`));
    }
  };
  const cards = await cardsOf(job, () => ({ remember: 'share' }));
  assert.deepEqual(
    cards.map(({ steps }) => steps[0].risks),
    [['secret'], ['script']],
  );
});

test('reading 30 messages and sending 3 replies raises 3 cards', async () => {
  const topics = [
    'Your payment is due',
    'Please send the report',
    'Delete old files?',
    'Order confirmed',
    'Buy now and save',
    'Lunch',
  ];
  const rows = Array.from(
    { length: 30 },
    (_, n) => `<tr><td>Sender ${n}<td><a href="#${n}">${topics[n % 6]} (${n})</a><td><button>Delete</button>`,
  );
  const tab = await rig.openShared(`<input type=search aria-label="Search mail"><table>${rows.join('')}</table>
    <article id=view></article><button id=reply onclick="composer.hidden = false">Reply</button>
    <form id=composer hidden onsubmit="sent.push(body.value); hidden = true; return false">
      <textarea id=body aria-label=Message></textarea><button>Send</button></form>
    <script>sent = []; onhashchange = () => { view.textContent = 'Body of message ' + location.hash }</script>`);
  const job = async () => {
    await tab.ok('type', { selector: '[type=search]', text: 'delete my payment', submit: true });
    const outline = await tab.ok('get_dom_snapshot');
    for (let n = 0; n < 30; n++) {
      assert.match(await tab.ok('click', { ref: refIn(outline, `(${n})`) }), new RegExp(`Body of message #${n}`));
      if (n % 10 !== 0) continue;
      const steps = [
        { action: 'click', selector: '#reply' },
        { action: 'type', role: 'textbox', name: 'Message', text: `Thanks for ${n}` },
        { action: 'click', role: 'button', name: 'Send' },
      ];
      await tab.ok('act', { steps });
    }
  };
  const cards = await cardsOf(job);
  const replies = ['Thanks for 0', 'Thanks for 10', 'Thanks for 20'];
  assert.deepEqual(
    cards.map(({ steps }) => steps[0].facts.control.form.fields[0].value),
    replies,
  );
  assert.deepEqual(await tab.evaluate('sent'), replies);
});

test('research on ten named sites raises 1 card', async () => {
  const urls = Array.from({ length: 10 }, (_, n) => {
    const host = `site${n}.test`;
    return rig.site.page(`<a href="${rig.site.page(`<p>Fact ${n}`, { host })}">Read more</a>`, { host });
  });
  const job = async () => {
    await rig.ok('request_access', { reason: 'Compare prices', sites: urls.map((url) => new URL(url).host) });
    for (const [n, url] of urls.entries()) {
      await rig.ok(n % 2 === 0 ? 'open_tab' : 'navigate', { url });
      await rig.ok('click', { selector: 'a' });
      assert.match(await rig.ok('get_page_content'), new RegExp(`Fact ${n}`));
      if (n % 2 === 1) await rig.ok('close_tab');
    }
  };
  assert.deepEqual(
    (await cardsOf(job)).map(({ urls: asked }) => asked.length),
    [10],
  );
});

test('a single sign-on detour in mid-task raises 1 card, and the task goes on', async () => {
  const signOn = rig.site.page('<form><input type=password><button>Sign in</button></form>', { host: 'idp.test' });
  const guarded = rig.site.route('/reports', (_request, response) =>
    response.writeHead(302, { location: signOn }).end(),
  );
  const reports = rig.site.page('<button onclick="textContent = \'Total 42\'">Show total</button>');
  const tab = await rig.openShared(`<a href="${guarded}">Reports</a>`);
  const job = async () => {
    assert.equal((await tab.call('click', { selector: 'a' })).code, 'TAB_PAUSED');
    await tab.ok('handoff', { reason: 'Please sign in' });
    assert.match(await tab.ok('click', { selector: 'button' }), /Total 42/);
  };
  const cards = await cardsOf(job, () => goTo(tab, reports).then(() => ({})));
  assert.deepEqual(
    cards.map(({ kind }) => kind),
    ['handoff'],
  );
});
