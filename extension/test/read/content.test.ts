import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { until, useRig } from '../rig/index.ts';
import { allParts, contentOf, everythingRead, fencedIn, outlineOf, refOf, repeat } from './reading.ts';

const rig = useRig();

describe('get_page_content', () => {
  const DOCUMENT = `
    <h1>Guide</h1><p>Use <code>a_b</code> and snake_case, <em>see</em> <a href="/docs (new)">the docs</a>.</p>
    <ol start="3"><li>Three<ul><li>Inner</ul><li>Four</ol>
    <pre><code class="language-js"><span>if</span> (a) {\n  b();\n}</code></pre>
    <table><tr><th>Key<th>Value<tr><td rowspan="2">a|b<td>1<tr><td><b>2</b></table>
    <img alt="Chart" src="/chart.png"><script>'code'</script>`;

  test('gives Markdown with links, lists, code and tables', async () => {
    const tab = await rig.openShared(DOCUMENT);
    assert.deepEqual((await contentOf(tab)).split('\n\n'), [
      '# Guide',
      `Use \`a_b\` and snake_case, *see* [the docs](${rig.site.url('/docs%20%28new%29')}).`,
      '3. Three\n   - Inner\n4. Four',
      '```js\nif (a) {\n  b();\n}\n```',
      '| Key | Value |\n| --- | --- |\n| a\\|b | 1 |\n| a\\|b | **2** |',
      `![Chart](${rig.site.url('/chart.png')})`,
    ]);
  });

  test('gives text and HTML, of the page or of one element', async () => {
    const tab = await rig.openShared(DOCUMENT);
    const text = await contentOf(tab, { format: 'text' });
    assert.match(text, /^Guide\n\nUse a_b and snake_case, see the docs\.\n\nThree\nInner\nFour\n\nif \(a\) \{\n {2}b/);
    assert.match(text, /Key\tValue\na\|b\t1\n/);
    assert.equal(await contentOf(tab, { format: 'html', selector: 'h1' }), '<h1>Guide</h1>');
    assert.doesNotMatch(await contentOf(tab, { format: 'html' }), /'code'/);
    const ref = refOf(await tab.ok('get_dom_snapshot'), 'table');
    assert.match(await contentOf(tab, { ref }), /^\| Key/);
    for (const [selector, code] of [
      ['li', 'AMBIGUOUS_TARGET'],
      ['h6', 'TARGET_NOT_FOUND'],
      ['<', 'INVALID_ARGUMENT'],
    ]) {
      assert.match((await tab.call('get_page_content', { selector })).text, new RegExp(`^${code}`));
    }
  });

  test('gives the article alone, also under Trusted Types', async () => {
    const prose = repeat(
      5,
      (index) => `<p>Sentence ${index} of the story goes on, at some length, so that it counts as prose.</p>`,
    );
    const tab = await rig.openShared(
      `<title>Big news</title><nav><a href="/">Menu</a></nav><article><h1>Big news</h1>${prose}</article><footer>Imprint</footer>`,
      { headers: { 'content-security-policy': "require-trusted-types-for 'script'; default-src 'none'" } },
    );
    assert.match(await contentOf(tab, { article: true }), /^# Big news\n\nSentence 0.*(\n\nSentence.*){4}$/);
    assert.match(
      await contentOf(tab, { article: true, format: 'text' }),
      /^Big news\n\nSentence 0.*(\n\nSentence.*){4}$/,
    );
    await tab.evaluate(() => document.querySelector('article').remove());
    assert.equal((await tab.call('get_page_content', { article: true })).isError, false);
  });

  test('its parts add up to the whole, in each format', async () => {
    const tab = await rig.openShared(
      `<ol>${repeat(450, (index) => `<li>Item 😀 ${index}`)}</ol><p>${'😀'.repeat(3000)}`,
    );
    for (const format of ['markdown', 'text', 'html']) {
      const parts = await allParts(tab, 'get_page_content', { format, maxChars: 2501 });
      assert.ok(parts.length > 3);
      assert.equal(parts.join(''), fencedIn(await tab.ok('get_page_content', { format, maxChars: 0 })));
    }
    assert.match(await contentOf(tab, { maxChars: 0 }), /\n450\. Item 😀 449\n/);
  });

  test('says that a PDF is one, and reads its text', async () => {
    const source = await rig.open('<h1>Invoice 42</h1><p style="break-before:page">Total due: 17 euros</p>');
    const { data } = await source.withSession((session) => session.send('Page.printToPDF', {}));
    const url = rig.site.route('/invoice.pdf', (_request, response) =>
      response.writeHead(200, { 'content-type': 'application/pdf' }).end(Buffer.from(data, 'base64')),
    );
    const tab = await rig.openShared(url);
    assert.match(await tab.ok('get_dom_snapshot'), /shows a PDF.*get_page_content/);
    assert.match(await tab.ok('get_page_content'), /Invoice 42\nTotal due: 17 euros\n.*\nThis is the text of a PDF/);
    const askViewer = () =>
      new Promise((resolve) => {
        addEventListener('message', ({ data }) => data.type === 'getSelectedTextReply' && resolve(data.selectedText));
        const viewer = chrome.dom.openOrClosedShadowRoot(document.body).querySelector('iframe');
        viewer.contentWindow.postMessage({ type: 'getSelectedText' }, '*');
      });
    const [{ result }] = await rig.worker.evaluate(
      `chrome.scripting.executeScript({ target: { tabId: ${tab.chromeId} }, func: ${askViewer} })`,
    );
    assert.equal(result, '', 'The viewer that the user sees has a selection.');
  });
});

describe('frames', () => {
  test('are read in place, whatever their origin, depth or shadow root', async () => {
    const card = rig.site.page('<label>Holder <input></label>', { host: 'c.test' });
    const pay = rig.site.page(`<p>Payment</p><iframe src="${card}"></iframe>`, { host: 'b.test' });
    const shadowed = (name) =>
      `<iframe src="${rig.site.page(`<button>${name}</button>`, { host: 'b.test' })}"></iframe>`;
    const tab = await rig.openShared(`
      <p>Before</p><iframe role="presentation" title="Pay" src="${pay}"></iframe>
      <div><template shadowrootmode="closed">${shadowed('One')}${shadowed('Two')}</template></div>
      <iframe hidden srcdoc="Unseen"></iframe><iframe sandbox srcdoc="<p>Written"></iframe><p>After</p>`);
    assert.deepEqual(await outlineOf(tab), [
      '"Before"',
      '[e] iframe "Pay" f',
      ' "Payment"',
      ' [fe] iframe f',
      '  [fe] textbox "Holder"',
      '[e] iframe f',
      ' [fe] button "One"',
      '[e] iframe f',
      ' [fe] button "Two"',
      '[e] iframe f',
      ' "Written"',
      '"After"',
    ]);
    assert.match(
      await contentOf(tab),
      /^Before\s+\[frame f\d+\]\nPayment[\s\S]+Holder[\s\S]+One[\s\S]+Two[\s\S]+Written[\s\S]+After$/,
    );
    const frameId = /^ {2}(f\d+) http:\/\/c\.test/m.exec(await tab.ok('list_frames'))[1];
    assert.deepEqual(await outlineOf(tab, { frameId }), ['[fe] textbox "Holder"']);
    assert.match(await tab.ok('find', { name: 'holder' }), new RegExp(`\\[${frameId}e\\d+\\] textbox "Holder"`));
  });

  test("a blob: document is read as its maker's, in a frame and in a tab", async () => {
    await rig.settings({ filter: { mode: 'block', block: ['bank.test'], allow: [], categories: {} } });
    const blobOf = (html) => `URL.createObjectURL(new Blob(['${html}'], { type: 'text/html' }))`;
    const announce = '<body onload="top.loads = (top.loads ?? 0) + 1">';
    const balance = blobOf('<body onload=top.postMessage(0,"*")>Balance');
    const bank = rig.site.page(`<script>location = ${balance}</script>`, { host: 'bank.test' });
    const tab = await rig.openShared(`<script>onmessage = () => { window.told = true }</script>
      <iframe id=own></iframe><iframe src="${bank}"></iframe>
      <script>own.src = window.report = ${blobOf(`${announce}<button>Print</button>`)}</script>`);
    await until(() => tab.evaluate('window.loads && window.told'));
    assert.deepEqual(await outlineOf(tab), ['[e] iframe f', ' [fe] button "Print"', '[e] iframe unreadable']);
    assert.match(await tab.ok('list_frames'), /blob:http:\/\/a\.test/);
    await tab.evaluate('own.remove()');
    await until(async () => !(await tab.ok('list_frames')).includes('blob:'));
    await tab.evaluate('document.body.innerHTML = "<a href=" + report + ">Open</a>"');
    assert.match(await tab.ok('click', { selector: 'a' }), /Navigated.*button "Print"/s);
  });

  test('one that appears after a click is in the outline, with refs that work', async () => {
    const inner = rig.site.page('<button onclick="this.textContent = `Done`">Next</button>', { host: 'b.test' });
    const tab = await rig.openShared(
      `<button onclick="document.body.append(Object.assign(document.createElement('iframe'), { src: '${inner}' }))">Open</button>`,
    );
    await tab.ok('click', { selector: 'button' });
    const ref = await until(async () => /\[(f\w+)\] button "Next"/.exec(await tab.ok('get_dom_snapshot'))?.[1]);
    await tab.ok('click', { ref });
    assert.match(await tab.ok('get_dom_snapshot', { ref }), /button "Done"/);
  });

  test('a blocked one shows that it is there, and nothing of its address or content', async () => {
    const bank = rig.site.page('<p>bank balance', { host: 'bank.test' });
    const open = rig.site.page('<p>Allowed', { host: 'b.test' });
    await rig.settings({ filter: { mode: 'block', block: ['bank.test'], allow: [], categories: {} } });
    const tab = await rig.openShared(`
      <iframe src="${bank}" title="bank" name="bank" aria-label="bank"></iframe><iframe src="${open}"></iframe>
      <object data="${bank}"></object><embed src="${bank}"><a href="/x">Link <iframe src="${bank}" title="bank"></iframe></a>`);
    assert.deepEqual((await outlineOf(tab)).slice(0, 3), ['[e] iframe unreadable', '[e] iframe f', ' "Allowed"']);
    assert.doesNotMatch(await everythingRead(tab), /bank/);
    assert.match(await tab.ok('find', { text: 'bank' }), /^No match.*\nUnreadable frames were not searched/);
    const frameId = /(f\d+) unreadable/.exec(await tab.ok('list_frames'))[1];
    assert.match((await tab.call('get_dom_snapshot', { frameId })).text, /^FRAME_NOT_FOUND/);
  });
});

describe('find', () => {
  const found = async (tab, args) =>
    fencedIn(await tab.ok('find', args))
      .replace(/\[e\d+\]/g, '[e]')
      .split('\n');

  test('matches text, role and name, and gives context', async () => {
    const tab = await rig.openShared(`
      <h2>Staff</h2><table><tr><td>Ada<td><button>Edit</button><tr><td>Bob<td><button>Edit</button></table>
      <p>Please read <a href="/t">the terms</a> now, or <span id="s">skip it</span>.</p>
      <script>s.addEventListener('click', () => { document.title = 'skipped' })</script>`);
    assert.deepEqual(await found(tab, { role: 'button', name: 'EDIT' }), [
      '[e] button "Edit" in row "Ada | Edit"',
      '[e] button "Edit" in row "Bob | Edit"',
    ]);
    assert.deepEqual(await found(tab, { role: 'row', text: 'bob' }), ['[e] row "Bob | Edit" under "Staff"']);
    assert.match(
      (await found(tab, { text: 'read the terms now' })).join('\n'),
      /text ".*Please read the terms now.*\n.*link "the terms" \/t/,
    );
    await tab.ok('click', { ref: refOf(await tab.ok('find', { text: 'skip it' }), 'skip it') });
    assert.equal((await tab.info()).title, 'skipped');
    assert.match((await tab.call('find', {})).text, /^INVALID_ARGUMENT/);
  });

  test('gives the ref of the very span that holds the text', async () => {
    const tab = await rig.openShared(`
      <p><span id="less">-</span> <span id="more">+</span></p>
      <div style="cursor:pointer"><span id="reply">Reply</span> <span id="forward">Forward</span></div>`);
    for (const [text, id] of [
      ['+', 'more'],
      ['forward', 'forward'],
    ]) {
      const ref = refOf(await tab.ok('find', { text }), '[e');
      assert.match(await contentOf(tab, { ref, format: 'html' }), new RegExp(`^<span id="${id}"`));
    }
    assert.deepEqual(await found(tab, { text: 'forward' }), ['[e] clickable "Forward"']);
  });

  test('gives the same on a large page, of which it reads only what may match', async () => {
    const filler = repeat(
      12,
      (index) => `<p>Filler ${index} with several plain words in it, to keep things apart.</p>`,
    );
    const parts = [
      '<h2>Fruit</h2>',
      '<p>An <b>ap</b>ple a <span hidden>whole</span> day</p><p>keeps ba&shy;nanas away</p>',
      `<ul><li>Basket${filler}<button aria-label="Cherry"></button></ul>`,
      '<label for="far">Damson</label><b id="name">Elder</b><input aria-label="Kind" value="Fig">',
      '<input id="far"><div role="button" aria-labelledby="name">Go</div><input type="submit">',
      '<button><i class="icon-grape"></i></button><a href="/x" class="next"></a>',
      '<div id="host">Lime</div><iframe srcdoc="Mango"></iframe>',
      '<label for="box">Nut</label><p>Rai<span hidden>x</span>sin</p>',
      '<input id="box" type="checkbox" hidden><table><tr><td>Olive<td>Pear</table>',
    ];
    const page = `<style>.next::after { content: 'Honeydew' }</style>
      ${parts.map((part) => `<section>${filler}${part}${filler}</section>`).join('')}
      <script>host.attachShadow({ mode: 'closed' }).innerHTML = '${filler}<button>Kiwi <slot></slot></button>'</script>`;
    const tab = await rig.openShared(page);
    const texts = [
      'apple a day keeps',
      'bananas',
      'cherry',
      'fig',
      'submit',
      'grape',
      'honeydew',
      'kiwi lime',
      'mango',
      'raisin',
    ];
    const queries = [
      ...texts.map((text) => ({ text })),
      ...['Damson', 'Elder'].map((name) => ({ name })),
      { role: 'checkbox' },
      { role: 'row', text: 'pear' },
    ];
    const replies = () => Promise.all(queries.map(async (query) => fencedIn(await tab.ok('find', query))));
    const whole = await replies();
    await tab.evaluate(() => document.body.insertAdjacentHTML('beforeend', `<p hidden>${'<i></i>'.repeat(2000)}`));
    assert.deepEqual(await replies(), whole);
    await tab.evaluate(() => document.querySelector('p').attachShadow({ mode: 'closed' }).append('Quince'));
    await tab.ok('wait_for', { text: 'quince', timeoutMs: 1 });
  });

  test('searches every tab that the agent can see, and no other', async () => {
    const [one, two] = [
      await rig.openShared('<p>Needle one'),
      await rig.openShared('<p>Needle two', { active: false }),
    ];
    await rig.open('<p>Needle private');
    const reply = await rig.ok('find', { text: 'needle' });
    assert.match(
      reply,
      new RegExp(`^2 matches:[\\s\\S]*tab ${one.tabId} .*\\n.*Needle one.*\\ntab ${two.tabId} .*\\n.*Needle two`),
    );
    assert.doesNotMatch(reply, /private/);
  });
});

describe('limits', () => {
  const READS = [
    ['get_dom_snapshot', {}],
    ['get_page_content', {}],
    ['get_page_content', { format: 'text' }],
    ['get_page_content', { format: 'html' }],
  ];

  async function assertBounded(tab, expected) {
    for (const [tool, args] of READS) {
      const reply = await tab.ok(tool, args);
      assert.ok(reply.length < 17_000, `${tool} gave ${reply.length} characters`);
      if (args.format !== 'html') assert.match(reply, expected);
    }
    assert.equal(await tab.evaluate(() => 1 + 1), 2);
  }

  // `content-visibility` spares Chrome the many seconds that it would take to lay all of it out.
  test('500,000 elements', async () => {
    const tab = await rig.openShared(`<script>document.write(
      ('<div style="content-visibility:auto;contain-intrinsic-size:9000px">' + '<p>Some words</p>'.repeat(500) + '</div>').repeat(1000))</script>
      <div id="host"></div><script>host.attachShadow({ mode: 'closed' }).innerHTML = '<button disabled><b>Last</b></button>'</script>`);
    for (const target of [{ role: 'button', name: 'Last' }, { name: 'Last' }, { selector: 'button' }]) {
      assert.equal((await tab.call('act', { steps: [{ action: 'click', ...target }] })).code, 'DISABLED');
    }
    assert.equal((await tab.call('act', { steps: [{ action: 'click', name: 'Absent' }] })).code, 'TARGET_NOT_FOUND');
    await assertBounded(tab, /Some words[\s\S]*Cut: /);
  });

  test('a text node of 50 MB', async () => {
    const tab =
      await rig.openShared(`<p style="height:2000px">Start</p><div id="big" style="content-visibility:auto;margin-top:9000px"></div>
      <script>big.append('many words '.repeat(4_600_000))</script>`);
    await assertBounded(tab, /many words[\s\S]*Cut: /);
    assert.match(await tab.ok('get_dom_snapshot', { filter: 'interactive' }), /too large to read to its end/);
  });

  test('nesting 5,000 deep', async () => {
    const tab = await rig.openShared(
      `<body><script>
      let at = document.body;
      for (let depth = 0; depth < 5000; depth++) at = at.appendChild(document.createElement('span'));
      at.innerHTML = '<button>Deepest</button>';</script>`,
    );
    await assertBounded(tab, /Deepest/);
  });

  test('200 frames', async () => {
    const tab = await rig.openShared(
      repeat(200, (index) => `<iframe srcdoc="<button>Frame ${index}</button>"></iframe>`),
    );
    await tab.evaluate(() => {
      frames[199].document.body.innerHTML += '<input type="password" value="hunter2">';
      scrollTo(0, 1e6);
    });
    assert.match(await tab.ok('screenshot'), /Masked in grey: 1 filled secret field\(s\)\./);
    const reply = await tab.ok('get_dom_snapshot');
    assert.equal(reply.match(/button "Frame \d+"/g).length, 200);
  });
});
