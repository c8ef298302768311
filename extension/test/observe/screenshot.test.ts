import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { refIn, until, useRig } from '../rig/index.ts';
import { BLUE, blocking, GREEN, MASK, Picture, RED, shoot } from './support.ts';

const rig = useRig({ settings: { groupTabs: false }, flags: ['--window-size=1000,680'] });
const PNG = { format: 'png' };
const filled = (color) => `<body style="margin:0;height:100vh;background:${color}">`;
const spot = (left, top, size = 8) =>
  `<div id=spot onclick="window.hits=(window.hits??0)+1" style="position:absolute;left:${left}px;top:${top}px;width:${size}px;height:${size}px;background:#f00"></div>`;
/** Whatever must be masked is red. */
const RED_FIELD = 'style="background:#f00;color:#f00;border:0;width:120px;height:24px;display:block;margin:8px"';
const secret = (attributes = 'type=password') => `<input ${attributes} value=hunter2 ${RED_FIELD}>`;
const frame = (html, host, style = '') =>
  `<iframe src="${rig.site.page(html, { host })}" style="width:220px;height:120px;${style}"></iframe>`;

async function clickOn(tab, picture, color) {
  await tab.ok('click', picture.middleOf(color));
  assert.equal(await tab.evaluate(() => window.hits), 1);
}

const zoom = (tab, factor) =>
  rig.worker
    .evaluate((id, factor) => chrome.tabs.setZoom(id, factor), tab.chromeId, factor)
    .then(() => until(() => tab.evaluate((factor) => Math.abs(devicePixelRatio - factor) < 0.01, factor)));

describe('without DevTools', () => {
  test('the viewport is a JPEG that shows the latest change, and calls beyond the quota all succeed', async () => {
    const tab = await rig.openShared(filled('#0f0'));
    await tab.evaluate(() => document.body.style.setProperty('background', '#00f'));
    const pictures = await Promise.all([shoot(tab), shoot(tab), shoot(tab), shoot(tab)]);
    for (const picture of pictures) {
      assert.equal(picture.mimeType, 'image/jpeg');
      assert.deepEqual([picture.width, picture.height], await tab.evaluate(() => [innerWidth, innerHeight]));
      assert.ok(picture.is(100, 100, BLUE));
      assert.doesNotMatch(picture.text, /DevTools/);
    }
  });

  test('an element below the fold is cropped, the page is put back, and a point on it hits', async () => {
    const tab = await rig.openShared(`<body style="height:4000px">
      <div id=card style="position:absolute;top:3000px;left:50px;width:200px;height:100px;background:#00f">${spot(150, 70)}</div>`);
    const picture = await shoot(tab, { selector: '#card', ...PNG });
    assert.deepEqual(picture.find(BLUE), { left: 0, top: 0, width: 200, height: 100 });
    assert.deepEqual([picture.width, picture.height], [200, 100]);
    await until(() => tab.evaluate(() => scrollY === 0));
    await clickOn(tab, picture, RED);
  });

  test('an element in a frame of another site is cropped, and labels mark its controls', async () => {
    const inner = `<div style="height:400px"></div><button style="width:90px;height:40px;border:0;background:#00f;color:#00f">Go</button>`;
    const tab = await rig.openShared(`<div style="height:1500px"></div>${frame(inner, 'b.test', 'border:9px solid')}`);
    const ref = refIn(await tab.ok('get_dom_snapshot'), '"Go"');
    const plain = await shoot(tab, { ref, ...PNG });
    assert.deepEqual([plain.width, plain.height], [90, 40]);
    assert.ok(plain.is(4, 4, BLUE) && plain.is(85, 35, BLUE));
    assert.ok((await shoot(tab, { ref, labels: true, ...PNG })).find([214, 0, 111]));
  });

  test('a point hits at 80% zoom, and is refused outside the picture or after a scroll', async () => {
    const tab = await rig.openShared(`<body style="height:4000px">${spot(700, 400)}`, { host: 'zoom.test' });
    assert.equal((await tab.call('click', { x: 1, y: 1 })).code, 'STALE_REF');
    await zoom(tab, 0.8);
    const picture = await shoot(tab, PNG);
    await clickOn(tab, picture, RED);
    assert.equal((await tab.call('click', { x: picture.width, y: 1 })).code, 'INVALID_ARGUMENT');
    await tab.evaluate(() => scrollTo(0, 50));
    assert.match((await tab.call('click', { x: 1, y: 1 })).text, /scrolled/);
  });

  test('filled secret fields are masked in frames and shadow roots, and so are blocked frames', async () => {
    await rig.settings(blocking('blocked.test'));
    const tab =
      await rig.openShared(`<body style="columns:3">${secret()}${secret('autocomplete=cc-number')}${secret('type=password id=shown')}
      <input type=password style="background:#0f0;border:0"><input value=plain style="background:#00f;border:0">
      <div id=host></div><div id=holder></div>
      ${frame(frame(secret(), 'c.test'), 'b.test', 'transform:scale(.8)')}
      ${frame(secret(), 'b.test', 'rotate:20deg')}
      ${frame(filled('#f00'), 'blocked.test')}
      <script>
        host.attachShadow({ mode: 'closed' }).innerHTML = '${secret()}';
        holder.attachShadow({ mode: 'open' }).innerHTML = '${frame(filled('#f00'), 'blocked.test')}';
      </script>`);
    await tab.ok('get_dom_snapshot');
    await tab.evaluate(() => document.getElementById('shown').setAttribute('type', 'text'));
    const picture = await shoot(tab, PNG);
    assert.equal(picture.find(RED), undefined);
    assert.ok(picture.find(GREEN), 'an empty secret field is left as it is');
    assert.ok(picture.find(BLUE), 'so is an ordinary field');
    assert.match(picture.text, /6 filled secret field\(s\), 2 frame\(s\)/);
  });

  test('a capture is thrown away while a secret field moves', async () => {
    const tab = await rig.openShared(`${secret()}<script>
      window.motion = document.querySelector('input').animate({ translate: ['0', '600px'] }, { duration: 997, iterations: Infinity });
      </script>`);
    assert.match((await tab.call('screenshot')).text, /^TIMEOUT: Each capture was thrown away/);
    await tab.evaluate(() => window.motion.pause());
    assert.equal((await shoot(tab, PNG)).find(RED), undefined);
  });

  test('no picture shows another tab, even while the user keeps switching', async () => {
    const other = await rig.open(filled('#f00'));
    const tab = await rig.openShared(filled('#0f0'), { wake: false });
    await other.activate();
    assert.equal((await tab.call('screenshot')).code, 'WAKE_NOT_ALLOWED');
    await tab.activate();
    // The switch lands between Tabduct's check and Chrome's capture, and is undone before the next check.
    await rig.worker.evaluate(
      (other, own) => {
        const capture = chrome.tabs.captureVisibleTab;
        chrome.tabs.captureVisibleTab = async (...args) => {
          chrome.tabs.captureVisibleTab = capture;
          await chrome.tabs.update(other, { active: true });
          return capture(...args).finally(() => chrome.tabs.update(own, { active: true }));
        };
      },
      other.chromeId,
      tab.chromeId,
    );
    assert.ok((await shoot(tab)).is(100, 100, GREEN));
  });

  test('a background tab is refused at once under quiet and Silent, and activate brings it to the front', async () => {
    const tab = await rig.openShared(filled('#0f0'), { active: false });
    assert.equal((await tab.call('screenshot', { quiet: true })).code, 'WAKE_NOT_ALLOWED');
    await rig.settings({ silent: true });
    assert.equal((await tab.call('screenshot', { activate: true })).code, 'WAKE_NOT_ALLOWED');
    assert.equal((await tab.info()).active, false);
    await rig.settings({ silent: false });
    assert.ok((await shoot(tab, { activate: true })).is(100, 100, GREEN));
    assert.equal((await tab.info()).active, true);
  });

  test('a share with screenshots off, and a target that is missing or hidden, are refused', async () => {
    const off = await rig.openShared('<p>', { screenshots: false });
    assert.equal((await off.call('screenshot')).code, 'NOT_ALLOWED');
    const tab = await rig.openShared('<p hidden>one</p><b>two</b><b>three</b>');
    const codeFor = async (args) => (await tab.call('screenshot', args)).code;
    assert.equal(await codeFor({ selector: 'p' }), 'NOT_VISIBLE');
    assert.equal(await codeFor({ selector: 'b' }), 'AMBIGUOUS_TARGET');
    assert.equal(await codeFor({ selector: 'i' }), 'TARGET_NOT_FOUND');
    assert.equal(await codeFor({ ref: 'e999999' }), 'STALE_REF');
  });
});

describe('pictures from a blocked site', () => {
  const image = (color, host) => {
    const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"><path d="M0 0h40v40H0" fill="${color}"/></svg>`;
    const headers = { 'content-type': 'image/svg+xml' };
    rig.site.route(`/${color}.svg`, (_request, response) => response.writeHead(200, headers).end(svg));
    return rig.site.url(`/${color}.svg`, host);
  };
  const redirect = (path, location, host) => {
    rig.site.route(path, (_request, response) => response.writeHead(302, { location }).end());
    return rig.site.url(path, host);
  };
  /** Each case has a cell of its own, so that no mask covers for another. */
  const CELLS = `<style>body { display: grid; grid: auto-flow 40px / repeat(5, 40px); gap: 70px 110px; margin: 45px }
    body > * { width: 40px; height: 40px; box-sizing: border-box }</style>`;
  const BLOCKED = { devtools: true, ...blocking('blocked.test') };

  /** Without the filter the picture has `count` red squares. With it, it has none, and the blue one is still there. */
  async function assertMasked(tab, count) {
    await rig.settings({ devtools: true, ...blocking() });
    const open = await shoot(tab, PNG);
    assert.equal(Math.round(open.count(RED) / 1600), count);
    await rig.settings(BLOCKED);
    const picture = await shoot(tab, PNG);
    assert.equal(picture.find(RED), undefined);
    assert.equal(picture.count(BLUE), open.count(BLUE));
    assert.ok(picture.find(BLUE));
    return picture;
  }

  test('images and videos from a blocked site are masked, also in a frame, and others are not', async () => {
    const red = image('red', 'blocked.test');
    const tab = await rig.openShared(`${CELLS}<img srcset="${red}"><video poster="${red}"></video>
      <input type=image src="${red}"><svg><image href="${red}"/></svg><img src="${image('blue', 'c.test')}">
      ${frame(`<img src="${red}">`, 'b.test')}`);
    assert.match((await assertMasked(tab, 5)).text, /5 image\(s\)/);
  });

  test('so are those that CSS or SVG draws, wherever they stick out, and a canvas that holds one', async () => {
    const red = image('red', 'blocked.test');
    const tab = await rig.openShared(`${CELLS}<style>
        #inline::before, #aside::after, #moved::before { content: url(${red}) }
        #lead::first-line { background: url(${red}); font-size: 4px }
        #aside::after { position: absolute; left: -42px }
        #moved::before { content: ''; display: block; height: 40px; background: url(${red}); transform: translateY(42px) }
      </style>
      <div style="background: linear-gradient(#0000, #0000), image-set(url(${red}) 1x)"></div>
      <div style="border: 10px solid; border-image: url(${red}) 10 fill"></div>
      <div><span id=inline></span></div><div id=aside style="position: relative"></div><div id=moved></div>
      <li style="list-style-image: url(${red})"></li><div style="content: url(${red})"></div><div id=host></div>
      <div id=lead>Words</div><svg><pattern id=tile width=1 height=1><image href="${red}"/></pattern></svg>
      <svg><rect width=40 height=40 fill="url(#tile)"/></svg>
      <svg><symbol id=logo><image href="${red}"/></symbol></svg><svg><use href="#logo"/></svg>
      <svg><filter id=over x=0 y=0 width=1 height=1><feImage href="${red}"/></filter><rect width=40 height=40 filter="url(#over)"/></svg>
      <canvas id=drawn width=40 height=40></canvas><canvas id=own width=40 height=40></canvas>
      <div style="background: url(${image('blue', 'c.test')})"></div><img id=source hidden src="${red}">
      <script>
        host.attachShadow({ mode: 'closed' }).innerHTML = '<div style="height: 40px; background: url(${red})"></div>';
        onload = () => drawn.getContext('2d').drawImage(source, 0, 0);
        Object.assign(own.getContext('2d'), { fillStyle: 'blue' }).fillRect(0, 0, 40, 40);
      </script>`);
    await assertMasked(tab, 12);
  });

  test('so are those that a redirect leads to, also from before the share', async () => {
    const red = image('red', 'blocked.test');
    const blue = image('blue', 'c.test');
    const tab = await rig.openShared(`${CELLS}<img src="${redirect('/early', red)}">
      <div style="background: url(${redirect('/early-css', red)})"></div><img src="${image('blue', 'a.test')}">`);
    const later = [redirect('/far', redirect('/hop', red, 'c.test'), 'b.test'), redirect('/fine', blue)];
    await tab.ok('get_dom_snapshot');
    const show = (src) => document.body.appendChild(Object.assign(new Image(), { src })).decode();
    for (const src of later) await tab.evaluate(show, src);
    await assertMasked(tab, 3);
  });

  test('a capture is thrown away if a redirect or a style brings one in meanwhile', async () => {
    const red = image('red', 'blocked.test');
    await rig.settings(blocking('blocked.test'));
    const waiting = [];
    const slow = rig.site.route('/slow', (_request, response) => waiting.push(response));
    const tab = await rig.openShared(`${CELLS}<img id=late><div id=styled></div>`);
    await tab.ok('get_dom_snapshot');
    await tab.evaluate((src) => late.setAttribute('src', src), slow);
    const response = await until(() => waiting[0], { what: 'the request' });
    await rig.worker.evaluate(() => {
      const capture = chrome.tabs.captureVisibleTab;
      globalThis.held = [];
      chrome.tabs.captureVisibleTab = async (...args) => {
        await new Promise((release) => held.push(release));
        if (held.length === 2) chrome.tabs.captureVisibleTab = capture;
        return capture(...args);
      };
    });
    const duringCapture = async (index, change) => {
      await until(() => rig.worker.evaluate((index) => index in held, index), { what: `capture ${index}` });
      await change();
      await rig.worker.evaluate((index) => held[index](), index);
    };
    const picture = shoot(tab, PNG);
    await duringCapture(0, () => {
      response.writeHead(302, { location: red }).end();
      return tab.evaluate(() => document.images[0].decode());
    });
    await duringCapture(1, () => tab.evaluate((red) => styled.style.setProperty('background', `url(${red})`), red));
    assert.equal((await picture).find(RED), undefined);
    assert.match((await picture).text, /2 image\(s\)/);
  });
});

describe('with DevTools', () => {
  test('a tab that was never shown gives fresh, masked pictures and stays in the background', async () => {
    await rig.settings({ devtools: true, silent: true });
    const tab = await rig.openShared(`${filled('#0f0')}${secret()}${frame(secret(), 'b.test')}`, { active: false });
    for (const [css, color] of [
      ['#00f', BLUE],
      ['#0f0', GREEN],
      ['#00f', BLUE],
    ]) {
      await tab.evaluate((css) => document.body.style.setProperty('background', css), css);
      const picture = await shoot(tab, PNG);
      assert.ok(picture.is(400, 300, color));
      assert.equal(picture.find(RED), undefined);
      assert.match(picture.text, /through DevTools/);
    }
    assert.equal((await tab.info()).active, false);
  });

  test('a page of 12,000 px fits in 2,000, after a card, and a point on it hits', async () => {
    const tab = await rig.openShared(`<body style="height:12000px;margin:0">${spot(300, 11800, 60)}`);
    const call = tab.call('screenshot', { fullPage: true, ...PNG });
    await rig.answerCard('Approve');
    const picture = new Picture(await call);
    assert.ok(picture.height <= 2000 && picture.height > 1990, `${picture.height}`);
    assert.match(picture.text, /scaled to 17%/);
    await clickOn(tab, picture, RED);
  });

  test('a full page is masked where it is centred, scrolled and zoomed', async () => {
    await rig.settings({ devtools: true, ...blocking('blocked.test') });
    const tab = await rig.openShared(
      `<body style="width:300px;margin:auto"><div style="position:fixed;right:0;bottom:0">${secret()}</div>${secret()}
      <div style="height:100vh"></div>${frame(filled('#f00'), 'blocked.test')}<div style="height:300px"></div>
      ${frame(secret(), 'b.test')}${secret()}<div style="height:20px;background:#00f"></div>`,
      { host: 'full.test' },
    );
    await zoom(tab, 1.25);
    await tab.evaluate(() => scrollTo(0, 200));
    const gutter = () => innerWidth - document.documentElement.clientWidth;
    const gutterBefore = await tab.evaluate(gutter);
    const picture = await shoot(tab, { fullPage: true, ...PNG });
    assert.equal(picture.find(RED), undefined);
    assert.ok(picture.find(MASK));
    const { top, height, width } = picture.find(BLUE);
    assert.ok(Math.abs(top + height - picture.height) <= 2 && Math.abs(width - 375) <= 2, `${top} ${height} ${width}`);
    assert.equal(await tab.evaluate(() => scrollY), 200);
    await until(async () => (await tab.evaluate(gutter)) === gutterBefore, {
      what: 'the scrollbar to come back',
    });
  });
});

test('on a screen of high density the picture stays within 2,000 px, is masked, and a point hits', async () => {
  const dense = await rig.addBrowser({ deviceScale: 3 });
  try {
    const tab = await dense.openShared(`${secret().replaceAll('#f00', '#00f')}${spot(500, 200)}`);
    assert.ok(await tab.evaluate(() => innerWidth * devicePixelRatio > 2000));
    const picture = await shoot(tab, PNG);
    assert.equal(Math.max(picture.width, picture.height), 2000);
    assert.equal(picture.find(BLUE), undefined);
    await clickOn(tab, picture, RED);
  } finally {
    await dense.quit();
  }
});
