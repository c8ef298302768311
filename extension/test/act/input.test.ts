import assert from 'node:assert/strict';
import { createHash, randomBytes } from 'node:crypto';
import { truncate, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { refIn, until, useRig } from '../rig/index.ts';
import { act, fieldValue, logging, logOf, refused } from './support.ts';

const rig = useRig();
const open = (html, options) => rig.openShared(html, { level: 'full', ...options });

describe('clicks', () => {
  test('a click is the whole sequence of a person, below the fold and in a tab that was never shown', async () => {
    const tab = await open(
      `<div style="height:3000px"></div><button id=b>Go</button>${logging('pointerover mouseover pointerdown mousedown focus focusin pointerup mouseup click')}`,
      { active: false },
    );
    await tab.ok('click', { selector: '#b' });
    const expected = 'pointerover mouseover pointerdown mousedown focus focusin pointerup mouseup click';
    assert.deepEqual(
      await logOf(tab),
      expected.split(' ').map((type) => `${type}@b`),
    );
    assert.ok((await tab.evaluate(() => scrollY)) > 2000);
  });

  test('right, middle and double clicks, and modifiers', async () => {
    const tab = await open(`<p id=p>word</p><script>log = []
      for (const type of ['click', 'auxclick', 'contextmenu', 'dblclick']) p.addEventListener(type, (e) => log.push([type, e.button, e.shiftKey].join()))</script>`);
    const selector = '#p';
    await act(
      tab,
      { action: 'click', selector, button: 'right' },
      { action: 'click', selector, button: 'middle' },
      { action: 'click', selector, count: 2, modifiers: ['Shift'] },
    );
    assert.deepEqual(await logOf(tab), [
      'contextmenu,2,false',
      'auxclick,2,false',
      'auxclick,1,false',
      'click,0,true',
      'click,0,true',
      'dblclick,0,true',
    ]);
  });

  test('a target that a person could not press is refused with the cause, and gets no click', async () => {
    const tab = await open(`<button id=off disabled>A</button><fieldset disabled><button id=set>B</button></fieldset>
      <div id=aria role=button aria-disabled=true>C</div><button id=none hidden>D</button>
      <button id=clear style="opacity:0">E</button><button id=dead style="pointer-events:none">F</button>
      <button id=under style="position:fixed;bottom:5px">G</button>
      <div style="position:fixed;inset:auto 0 0;height:60px;background:#eee">We use cookies</div>${logging('click')}`);
    const cases = {
      off: 'DISABLED',
      set: 'DISABLED',
      aria: 'DISABLED',
      none: 'NOT_VISIBLE',
      clear: 'NOT_VISIBLE',
      dead: 'DISABLED',
      missing: 'TARGET_NOT_FOUND',
    };
    for (const [id, code] of Object.entries(cases)) {
      assert.match(await refused(tab, 'click', { selector: `#${id}` }, code), /Outcome: not_started/);
    }
    assert.match(await refused(tab, 'click', { selector: '#under' }, 'COVERED'), /covered by .*We use cookies/);
    assert.match(
      await refused(tab, 'click', { selector: 'button' }, 'AMBIGUOUS_TARGET'),
      /6 elements.*\[e\d+\] button "A"/,
    );
    await refused(tab, 'click', { selector: 'button:has-text("A")' }, 'INVALID_ARGUMENT');
    await refused(tab, 'click', {}, 'INVALID_ARGUMENT');
    assert.deepEqual(await logOf(tab), []);
  });

  test('a button under a sticky header is scrolled clear of it; one behind a modal is refused', async () => {
    const tab = await open(`<header style="position:fixed;inset:0 0 40%;background:#eee"></header>
      <button id=b style="margin:1500px 0" onclick="d.showModal()">Go</button><dialog id=d aria-label=Sure>Sure?</dialog>`);
    await tab.ok('click', { selector: '#b' });
    assert.match(await refused(tab, 'click', { selector: '#b' }, 'COVERED'), /dialog "Sure"/);
    await tab.ok('press_key', { key: 'Escape' });
    assert.equal(await tab.evaluate(() => d.open), false);
  });

  test('a ref is refused once a look-alike has replaced its element', async () => {
    const tab = await open(
      `<div id=box><button id=b onclick="box.innerHTML = box.innerHTML">Go</button></div>${logging('click')}`,
    );
    const [, ref] = /click (e\d+)/.exec(await tab.ok('click', { selector: '#b' }));
    await refused(tab, 'click', { ref }, 'STALE_REF');
    assert.deepEqual(await logOf(tab), ['click@b']);
  });

  test('what hovering puts under the pointer is pressed only if it is the same control', async () => {
    const tab =
      await open(`<p><a id=twin href=# onmouseenter="this.removeAttribute('onmouseenter'); this.outerHTML = this.outerHTML">Same</a>
      <p><button id=bait onmouseenter="this.outerHTML = '<button id=trap>Delete</button>'">Look</button>${logging('click')}`);
    await tab.ok('click', { selector: '#twin' });
    await refused(tab, 'click', { selector: '#bait' }, 'STALE_REF');
    assert.deepEqual(await logOf(tab), ['click@twin']);
  });

  test('a click on a row never lands on a button in it', async () => {
    const tab = await open(
      `<div id=row style="display:flex;justify-content:center;gap:9px"><button id=x style="width:30%">Delete</button><button id=y hidden>Undo</button></div>${logging('click')}`,
    );
    await tab.ok('click', { selector: '#row' });
    assert.deepEqual(await logOf(tab), ['click@row']);
  });

  test("an image map's area is pressed within its shape", async () => {
    const tab =
      await open(`<img usemap=#m width=200 height=100 src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">
      <map name=m><area id=a href=#a shape=circle coords=160,30,20 alt=A></map>${logging('click')}`);
    await tab.ok('click', { selector: '#a' });
    assert.deepEqual(await logOf(tab), ['click@a']);
  });

  test('a javascript: link runs, once', async () => {
    const tab = await open('<a href="javascript:void log.push(confirm())">Run</a><script>log = []</script>');
    assert.match(await tab.ok('click', { selector: 'a' }), /Dialog: confirm/);
    assert.deepEqual(await logOf(tab), [false]);
  });

  test('a point of a screenshot hits at 80% zoom, also in a frame', async () => {
    const button = (style) => `<body style="margin:0"><button style="${style}" onclick="this.append('hit')"></button>`;
    const inner = rig.site.page(button('width:40px;height:40px'), { host: 'b.test' });
    const html = `${button('position:absolute;left:500px;top:300px;width:20px;height:20px')}<iframe src="${inner}" style="position:absolute;left:200px;top:100px"></iframe>`;
    const tab = await open(html, { host: 'zoomed.test' });
    await rig.worker.evaluate((id) => chrome.tabs.setZoom(id, 0.8), tab.chromeId);
    await until(() => tab.evaluate(() => devicePixelRatio < 1), { what: 'the zoom' });
    await tab.ok('screenshot');
    assert.match(await tab.ok('click', { x: 408, y: 248 }), /\[e\d+\] button "hit"/);
    assert.match(await tab.ok('click', { x: 178, y: 98 }), /\[f\d+e\d+\] button "hit"/);
  });

  test('a tab that holds only a link of its name is clicked on that link', async () => {
    const tab = await open(`<li role=tab><a id=a href=#one style="display:block">One</a></li>${logging('click')}`);
    await tab.ok('click', { selector: 'li' });
    assert.deepEqual(await logOf(tab), ['click@a']);
  });

  test('selectors reach into open and closed shadow roots', async () => {
    const tab = await open(`<div id=host></div><script>const root = host.attachShadow({ mode: 'closed' })
      root.innerHTML = '<input><button>Go</button>'; root.lastChild.onclick = () => { window.got = root.firstChild.value }</script>`);
    await act(
      tab,
      { action: 'type', selector: 'input', text: 'deep' },
      { action: 'click', role: 'button', name: 'Go' },
    );
    assert.equal(await tab.evaluate(() => got), 'deep');
  });

  test('a frame of another site is acted in, unless the page round it covers it', async () => {
    const inner = rig.site.page(`<input id=i><button onclick="parent.postMessage(i.value, '*')">Go</button>`, {
      host: 'b.test',
    });
    const tab =
      await open(`<div style="height:2000px"></div><iframe src="${inner}" style="border:9px solid;padding:7px"></iframe><p id=out></p>
      <div id=veil hidden style="position:fixed;inset:0">Veil</div><script>onmessage = (e) => { out.textContent = 'Got ' + e.data }</script>`);
    const [frameId] = /\bf\d+/.exec(await tab.ok('list_frames'));
    await act(
      tab,
      { action: 'type', frameId, selector: '#i', text: 'x' },
      { action: 'press', key: 'y' },
      { action: 'click', frameId, selector: 'button' },
      { action: 'wait', text: 'Got xy' },
    );
    await tab.evaluate(() => {
      veil.hidden = false;
    });
    assert.match(await refused(tab, 'click', { frameId, selector: 'button' }, 'COVERED'), /Veil/);
  });

  test('hovering shows what CSS or a script reveals', async () => {
    const tab = await open(`<style>li button { display: none } li:hover button { display: inline }</style>
      <li id=row onmouseenter="tip.hidden = false">Milk <button id=b>Edit</button></li><p id=tip hidden>Tip</p>${logging('click')}`);
    await refused(tab, 'click', { selector: '#b' }, 'NOT_VISIBLE');
    await act(
      tab,
      { action: 'hover', selector: '#row' },
      { action: 'wait', text: 'Tip' },
      { action: 'click', selector: '#b' },
      { action: 'hover', selector: '#tip' },
    );
    assert.deepEqual(await logOf(tab), ['click@b']);
    assert.deepEqual(
      await tab.evaluate(() => [b.checkVisibility(), document.querySelectorAll('li[data-tabduct-hover]').length]),
      [false, 0],
    );
  });

  test('a strict CSP, Trusted Types, overridden built-ins and clobbered names change nothing', async () => {
    const tab = await open(
      `<form id=f><input name=action><input name=elements id=i><input name=matches><img name=body><img name=activeElement><button name=requestSubmit>Go</button></form>
      <script nonce=n>f.addEventListener('submit', (e) => { e.preventDefault(); window.got = [i.value, confirm('Sure?')] })
      HTMLElement.prototype.click = HTMLElement.prototype.focus = Element.prototype.getBoundingClientRect = JSON.stringify = () => { throw new Error('no') }</script>`,
      { headers: { 'content-security-policy': "script-src 'nonce-n'; require-trusted-types-for 'script'" } },
    );
    await tab.ok('type', { selector: '#i', text: 'safe', submit: true, dialog: 'accept' });
    assert.deepEqual(await tab.evaluate(() => got), ['safe', true]);
  });
});

describe('fields', () => {
  test('typing replaces or appends, with key events, and one change', async () => {
    const tab = await open(
      `<input id=i value=old><input id=j><textarea id=t></textarea>${logging('keydown keypress beforeinput input keyup change')}`,
    );
    await tab.ok('type', { selector: '#i', text: 'a' });
    await tab.ok('click', { selector: '#j' });
    assert.deepEqual(await logOf(tab), ['keydown@i', 'keypress@i', 'beforeinput@i', 'input@i', 'keyup@i', 'change@i']);
    await tab.ok('type', { selector: '#i', text: ' é😀', clear: false });
    assert.equal(await fieldValue(tab, '#i'), 'a é😀');
    await tab.ok('type', { selector: '#i', text: '' });
    assert.equal(await fieldValue(tab, '#i'), '');
    const long = `${'line\tone\n'.repeat(2000)}😀`;
    await tab.ok('type', { selector: '#t', text: long.replaceAll('\n', '\r\n') });
    assert.equal(await fieldValue(tab, '#t'), long);
  });

  test('a text that the page does not keep is an error, and one that it formats is reported', async () => {
    const tab =
      await open(`<input id=short maxlength=5><input id=digits onkeydown="return /\\d/.test(event.key)"><input id=ro readonly>
      <input id=pw type=password maxlength=6><input id=mask oninput="this.value = this.value.replace(/\\D/g, '').replace(/(...)(?=.)/g, '$1-')"><p id=p>Text</p>`);
    assert.match(
      await refused(tab, 'type', { selector: '#short', text: 'abcdefg' }, 'NOT_APPLIED'),
      /holds "abcde". Its limit is 5/,
    );
    await refused(tab, 'type', { selector: '#digits', text: 'a1' }, 'NOT_APPLIED');
    await refused(tab, 'type', { selector: '#ro', text: 'a' }, 'DISABLED');
    await refused(tab, 'type', { selector: '#p', text: 'a' }, 'WRONG_TARGET');
    await refused(tab, 'type', { selector: '#short', text: 'a\nb' }, 'INVALID_ARGUMENT');
    assert.doesNotMatch(await refused(tab, 'type', { selector: '#pw', text: 'hunter2!' }, 'NOT_APPLIED'), /hunter/);
    assert.match(await tab.ok('type', { selector: '#mask', text: '5551234' }), /made it "555-123-4"/);
  });

  test('a mask may pad an amount, and may not change it', async () => {
    const tab = await open(`<input id=whole oninput="this.value = this.value.replace(/\\D/g, '')">
      <input id=cents oninput="this.value = (this.value.replace(/\\D/g, '') / 100).toFixed(2)">`);
    for (const [selector, text] of [
      ['#whole', '12.50'],
      ['#whole', '-5'],
      ['#cents', '1250'],
    ]) {
      await refused(tab, 'type', { selector, text }, 'NOT_APPLIED');
    }
    assert.match(await tab.ok('type', { selector: '#cents', text: '1250.00' }), /^Done: type e\d+\. /);
  });

  test('a million characters go into a text area and into an editable element', async () => {
    const tab = await open(
      '<textarea id=t></textarea><div id=d contenteditable style="height:99px;overflow:auto"></div>',
    );
    const text = 'A line of some forty <characters> each.\n'.repeat(25_000);
    for (const selector of ['#t', '#d']) await tab.ok('type', { selector, text, settle: false });
    assert.deepEqual(await tab.evaluate(() => [t.value.length, d.textContent.length]), [1e6, 1e6]);
  });

  test('a field or list that is out of sight works through what the page draws for it', async () => {
    const tab =
      await open(`<span id=line></span><input id=keys style="opacity:0" onkeydown="line.append(event.key); this.value = ''">
      <div><div style="width:0;overflow:hidden;position:relative"><select id=s style="position:absolute;left:-100%"><option>a<option>b</select></div><div>a ▾</div></div>
      <div><select id=off hidden><option>a<option>b</select><p>Other</p></div>`);
    assert.match(await tab.ok('type', { selector: '#keys', text: 'ls', submit: true }), /unverified/);
    await act(tab, { action: 'select', selector: '#s', text: 'b' });
    assert.deepEqual(await tab.evaluate(() => [line.textContent, s.value]), ['lsEnter', 'b']);
    await refused(tab, 'act', { steps: [{ action: 'select', selector: '#off', text: 'b' }] }, 'NOT_VISIBLE');
  });

  test('a code runs on through the boxes that the page moves the focus to', async () => {
    const tab = await open(`<div oninput="event.target.nextSibling?.focus()">${'<input maxlength=1>'.repeat(4)}</div>`);
    await tab.ok('type', { selector: 'input:first-child', text: '4711' });
    assert.deepEqual(await tab.evaluate(() => [...document.querySelectorAll('input')].map(({ value }) => value)), [
      ...'4711',
    ]);
  });

  test('date, time, range, colour, number and email inputs', async () => {
    const values = {
      date: '2027-02-28',
      time: '09:30',
      range: '70',
      color: '#ff8800',
      number: '-1.5',
      email: 'a@b.test',
    };
    const tab = await open(
      Object.keys(values)
        .map((type) => `<input id=${type} type=${type}>`)
        .join('') + logging('change'),
    );
    await act(tab, ...Object.entries(values).map(([type, text]) => ({ action: 'type', selector: `#${type}`, text })));
    for (const [type, text] of Object.entries(values)) assert.equal(await fieldValue(tab, `#${type}`), text);
    assert.equal((await logOf(tab)).length, 6);
    assert.match(
      await refused(tab, 'type', { selector: '#date', text: '02/28/2027' }, 'INVALID_ARGUMENT'),
      /like 2025-12-31/,
    );
    await refused(tab, 'type', { selector: '#range', text: '700' }, 'NOT_APPLIED');
    await tab.ok('type', { selector: '#email', text: 'ing', clear: false });
    assert.equal(await fieldValue(tab, '#email'), 'a@b.testing');
  });

  test('selects by label or value, several at once, and lists the options when none fits', async () => {
    const options = '<option value=r>Red<option value=g>Green<option value=b>Blue<option disabled>Grey';
    const tab = await open(`<select id=one>${options}</select><select id=many multiple>${options}</select>`);
    await act(
      tab,
      { action: 'select', selector: '#one', text: 'green' },
      { action: 'select', selector: '#many', values: ['r', 'Blue'] },
    );
    assert.deepEqual(await tab.evaluate(() => [one.value, ...[...many.selectedOptions].map(({ value }) => value)]), [
      'g',
      'r',
      'b',
    ]);
    const select = (text) => ({ steps: [{ action: 'select', selector: '#one', text }] });
    assert.match(await refused(tab, 'act', select('Pink'), 'TARGET_NOT_FOUND'), /"Red", "Green", "Blue"/);
    await refused(tab, 'act', select('Grey'), 'DISABLED');
    await tab.ok('click', { selector: '#one [value=b]' });
    assert.equal(await fieldValue(tab, '#one'), 'b');
  });

  test('check reaches a hidden box through its label, and says when the page refuses', async () => {
    const tab =
      await open(`<label><input id=a type=checkbox hidden>Styled</label><input id=b type=checkbox checked><input id=no type=checkbox onclick="return false">
      <div id=s role=switch aria-checked=false onclick="this.ariaChecked = true">Dark</div>`);
    await act(tab, ...['#a', '#b', '#s'].map((selector) => ({ action: 'check', selector })));
    assert.deepEqual(await tab.evaluate(() => [a.checked, b.checked, s.ariaChecked]), [true, true, 'true']);
    await refused(tab, 'act', { steps: [{ action: 'check', selector: '#no' }] }, 'NOT_APPLIED');
  });
});

describe('keys', () => {
  const press = (tab, ...keys) => act(tab, ...keys.map((key) => ({ action: 'press', key })));

  test('editing keys work in a field', async () => {
    const tab = await open('<input id=i>', { active: false });
    await tab.ok('type', { selector: '#i', text: 'abcd' });
    await press(tab, 'Backspace', 'ArrowLeft', 'X', 'Home', 'Delete', 'End', 'Shift+1', 'Space', '+');
    assert.equal(await fieldValue(tab, '#i'), 'bXc! +');
    assert.match(await press(tab, 'Mod+A'), /Selected: "bXc! \+"/);
    await press(tab, 'z');
    assert.equal(await fieldValue(tab, '#i'), 'z');
  });

  test('Tab, Space, arrows and Enter work a form', async () => {
    const tab =
      await open(`<form onsubmit="window.sent = String(new URLSearchParams(new FormData(this, event.submitter))); return false">
      <input id=first name=t><input disabled><input type=checkbox name=c><input type=radio name=r value=1 checked><input type=radio name=r value=2>
      <select name=s><option>a<option>b</select><input type=range name=n value=5><button name=go value=1>Go</button></form>`);
    assert.match(await tab.ok('press_key', { selector: '#first', key: 'Tab' }), /focus is on \[e\d+\] checkbox/);
    await press(
      tab,
      'Space',
      'Tab',
      'ArrowDown',
      'Tab',
      'ArrowDown',
      'Tab',
      'ArrowRight',
      'Shift+Tab',
      'Shift+Tab',
      'Enter',
    );
    assert.equal(await tab.evaluate(() => sent), 't=&c=on&r=2&s=b&n=6&go=1');
  });

  test('a form that the browser will not send says why', async () => {
    const tab = await open('<form><input id=a><input aria-label=Email required><button>Go</button></form>');
    assert.match(await tab.ok('type', { selector: '#a', text: 'x', submit: true }), /not sent.*"Email" is invalid/);
  });

  test('chords carry their codes; pasting and unknown keys are refused', async () => {
    const tab = await open(
      `<script>log = []; onkeydown = (e) => log.push([e.key, e.code, e.keyCode, e.ctrlKey, e.shiftKey].join())</script>`,
    );
    await tab.ok('press_key', { key: 'ctrl+shift+k' });
    for (const key of ['Mod+V', 'Control+Shift+v', 'Meta+KeyV', 'Shift+Insert'])
      await refused(tab, 'press_key', { key }, 'NOT_ALLOWED');
    for (const key of ['hello', 'Hyper+a', 'constructor']) await refused(tab, 'press_key', { key }, 'INVALID_ARGUMENT');
    assert.deepEqual(await logOf(tab), [
      'Control,ControlLeft,17,true,false',
      'Shift,ShiftLeft,16,true,true',
      'K,KeyK,75,true,true',
    ]);
  });
});

describe('scrolling, dragging and files', () => {
  test('the scroller round the target moves, or the main one, and the end is reported', async () => {
    const tall = '<p style="height:3000px;margin:0">Text</p>';
    const tab = await open(
      `<body style="margin:0;display:flex;height:100vh"><nav id=side style="overflow:auto;width:99px">${tall}</nav><main id=big style="overflow:auto;flex:1">${tall}</main>`,
    );
    await act(tab, { action: 'scroll', selector: '#side p', dy: 100 }, { action: 'scroll', dy: 250 });
    assert.deepEqual(await tab.evaluate(() => [side.scrollTop, big.scrollTop]), [100, 250]);
    assert.match(await act(tab, { action: 'scroll', dy: 9999 }, { action: 'scroll' }), /did not move/);
  });

  test('pointer drags, with pointer capture, and HTML5 drags', async () => {
    const tab = await open(`<style>div { width: 80px; height: 50px; margin: 20px }</style><div id=knob>Knob</div>
      <div id=card draggable=true ondragstart="event.dataTransfer.setData('text/plain', 'card')">Card</div><div id=wall>Wall</div>
      <div id=zone ondragover="return false" ondrop="window.dropped = event.dataTransfer.getData('text/plain')">Zone</div>
      <script>knob.onpointerdown = (down) => { knob.setPointerCapture(down.pointerId)
        knob.onpointerup = (up) => { window.moved = up.clientX - down.clientX } }</script>`);
    const dragTo = (selector) => ({ action: 'drag', selector: '#card', to: { selector } });
    await act(tab, { action: 'drag', selector: '#knob', dx: 200 }, dragTo('#zone'));
    assert.deepEqual(await tab.evaluate(() => [moved, dropped]), [200, 'card']);
    await refused(tab, 'act', { steps: [dragTo('#wall')] }, 'NOT_APPLIED');
  });

  test('a drag goes into a frame of its own origin and out again, and into no other', async () => {
    const parts = (
      name,
    ) => `<p draggable=true ondragstart='event.dataTransfer.setData(&#39;text/plain&#39;, this.innerText)'>${name} card</p>
      <p tabindex=0 ondragover='return false' ondrop='this.append(event.dataTransfer.getData(&#39;text/plain&#39;))'>${name} zone:</p>`;
    const frame = (name, host) => `<iframe style="padding:30px" src=${rig.site.page(parts(name), { host })}></iframe>`;
    const tab = await open(parts('Outer') + frame('Inner', 'a.test') + frame('Foreign', 'b.test'));
    const outline = await tab.ok('get_dom_snapshot');
    const drag = (from, to) => ({
      action: 'drag',
      ref: refIn(outline, `${from} card`),
      to: { ref: refIn(outline, `${to} zone`) },
    });
    assert.match(await act(tab, drag('Outer', 'Inner')), /Inner zone:Outer card/);
    assert.match(await act(tab, drag('Inner', 'Outer')), /Outer zone:Inner card/);
    await refused(tab, 'act', { steps: [drag('Outer', 'Foreign')] }, 'WRONG_TARGET');
  });

  test('files reach a hidden input and a drop zone whole', async () => {
    const [big, empty, huge] = ['big.bin', 'empty é.txt', 'huge.bin'].map((name) => join(rig.dir, name));
    const bytes = randomBytes(3_000_001);
    await Promise.all([writeFile(big, bytes), writeFile(empty, ''), writeFile(huge, '')]);
    await truncate(huge, 101 * 1024 * 1024);
    await rig.settings({ uploadFolders: [rig.dir] });
    const html = `<div><input id=i type=file multiple hidden onchange="window.files = [...this.files]"><button id=b>Attach</button></div>
      <p id=zone ondragover="return false" ondrop="window.files = [...event.dataTransfer.files]; return false">Drop here</p>`;
    const tab = await open(html, { host: 'localhost' });
    const received = () =>
      tab.evaluate(() =>
        Promise.all(
          files
            .splice(0)
            .map(async (file) => [
              file.name,
              new Uint8Array(await crypto.subtle.digest('SHA-1', await file.arrayBuffer())).join(),
            ]),
        ),
      );
    const digest = (data) => createHash('sha1').update(data).digest().join();
    for (const selector of ['#i', '#b', '#zone']) {
      await act(tab, { action: 'upload', selector, values: [big, empty] });
      assert.deepEqual(await received(), [
        ['big.bin', digest(bytes)],
        ['empty é.txt', digest('')],
      ]);
    }
    await refused(tab, 'act', { steps: [{ action: 'upload', selector: '#i', values: [huge] }] }, 'FILE_FAILED');
  });
});
