// One small page for each kind of failure that the suites in docs/public-suites.md and component libraries brought to light.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { act, refused } from '../act/support.ts';
import { outlineOf } from '../read/reading.ts';
import { refIn, useRig } from '../rig/index.ts';

const rig = useRig();
const open = (html) => rig.openShared(html, { level: 'full' });
const ICON = `url("data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' width='14' height='14'/%3E")`;

/** A page whose `hits` lists the `data-part` of what each click landed in. */
const recording = (html) =>
  open(`${html}<script>hits = []
    addEventListener('click', (event) => hits.push(event.target.closest('[data-part]')?.dataset.part))</script>`);
const hitsOf = (tab) => tab.evaluate(() => hits);

async function clickIn(tab, text, pattern) {
  await tab.ok('click', { ref: refIn(text, pattern) });
}

describe('controls with no role', () => {
  test('one that shows its cursor only under the pointer is in the outline', async () => {
    const tab = await recording(`<style>.tools span { content: ${ICON} } .tools span:hover { cursor: pointer }</style>
      <p class=tools><span class=pin data-part=pin></span><span class=mute data-part=mute></span></p>`);
    await clickIn(tab, await tab.ok('get_dom_snapshot'), /mute/);
    assert.deepEqual(await hitsOf(tab), ['mute']);
  });

  test('an icon in a clickable row has its own ref', async () => {
    const tab = await recording(`<style>.archive { content: ${ICON} }</style>
      <div style="cursor: pointer" data-part=row>Minutes of May <span class=archive data-part=icon></span></div>`);
    const outline = await tab.ok('get_dom_snapshot');
    await clickIn(tab, outline, /archive/);
    await clickIn(tab, outline, /Minutes of May/);
    assert.deepEqual(await hitsOf(tab), ['icon', 'row']);
  });

  test('an anchor with no address and a drag handle have refs', async () => {
    const tab = await open('<p><a title="Earlier">Earlier</a></p><div style="cursor: grab">Card</div>');
    const outline = await tab.ok('get_dom_snapshot');
    assert.match(outline, /\[e\d+\] clickable "Earlier"/);
    assert.match(outline, /\[e\d+\] clickable "Card" draggable/);
  });

  test('nameless ones can be told apart', async () => {
    const tab = await open(`<svg style="display: block"><g>
        <circle r=9 cx=20 cy=20 fill=teal cursor=pointer /><rect x=50 width=20 height=20 fill=navy cursor=pointer /></g></svg>
      <button class="kit-stepper-button kit-stepper-more kit-corner-top kit-widget"></button>
      <button class="kit-stepper-button kit-stepper-less kit-corner-top kit-widget"></button>
      <textarea aria-label=Notes></textarea>`);
    const outline = await tab.ok('get_dom_snapshot');
    for (const sign of [/circle.*teal/, /rect.*navy/, /more/, /less/, /"Notes" multiline/]) assert.match(outline, sign);
  });
});

describe('find', () => {
  test('gives the span that holds the text, not the first of its line', async () => {
    const tab = await recording('<p><span data-part=fewer>−</span> <span data-part=more>+</span></p>');
    await clickIn(tab, await tab.ok('find', { text: '+' }), /\+/);
    assert.deepEqual(await hitsOf(tab), ['more']);
  });

  test('reaches each choice in a bar that is clickable as a whole', async () => {
    const tab = await recording(`<div style="cursor: pointer">
      <span data-part=keep>Keep</span> <span data-part=snooze>Snooze</span></div>`);
    await clickIn(tab, await tab.ok('find', { text: 'Snooze' }), /Snooze/);
    await act(tab, { action: 'click', name: 'Keep' });
    assert.deepEqual(await hitsOf(tab), ['snooze', 'keep']);
  });
});

describe('steps that a person could take', () => {
  test('a click on a tab that is filled by its own link', async () => {
    const tab = await recording(`<ul role=tablist><li role=tab style="float: left; list-style: none">
      <a href="#fees" style="display: block" data-part=link>Fees</a></li></ul>`);
    assert.equal((await tab.ok('get_dom_snapshot')).match(/Fees/g).length, 1);
    await act(tab, { action: 'click', role: 'tab', name: 'Fees' });
    assert.deepEqual(await hitsOf(tab), ['link']);
  });

  test('a click on an anchor that swaps itself for a copy under the pointer', async () => {
    const tab = await recording(`<a id=swap title=Idle>Open</a><script>swap.onmouseenter = () => {
      const copy = Object.assign(swap.cloneNode(true), { title: 'Ready' })
      copy.dataset.part = 'copy'
      swap.replaceWith(copy) }</script>`);
    await tab.ok('click', { selector: '#swap' });
    assert.deepEqual(await hitsOf(tab), ['copy']);
  });

  test('a drag onto a neighbour takes its place in a list that swaps past the middle', async () => {
    const tab = await open(`<style>li { height: 40px }</style><ul id=list><li>Ash<li>Birch<li>Cedar</ul><script>
      let held
      list.onmousedown = ({ target }) => { held = target }
      list.onmouseup = ({ target, clientY }) => {
        const { top, height } = target.getBoundingClientRect()
        target[clientY > top + height / 2 + 2 ? 'after' : 'before'](held)
      }</script>`);
    const move = async (from, to) => {
      const step = { action: 'drag', selector: `li:nth-child(${from})`, to: { selector: `li:nth-child(${to})` } };
      assert.doesNotMatch(await act(tab, step), /No visible effect/);
      return tab.evaluate(() => [...list.children].map((item) => item.textContent).join());
    };
    assert.equal(await move(1, 2), 'Birch,Ash,Cedar');
    assert.equal(await move(3, 1), 'Cedar,Birch,Ash');
  });

  test('a drag across the rows of a calendar ends on the cell that was named', async () => {
    const tab = await open(`<style>p { margin: 0; height: 20px }</style><body onmouseup="window.up = event.target.id">
      <div><p id=a>9:00<p id=b>9:30</div><div><p id=c>10:00<p id=d>10:30</div>`);
    await act(tab, { action: 'drag', selector: '#b', to: { selector: '#c' } });
    assert.equal(await tab.evaluate('up'), 'c');
  });

  test('a shape with no fill is clicked on its line, and dropped into at its middle', async () => {
    const tab = await open(`<body style="margin: 0" onmouseup="window.up = [event.target.id, event.x, event.y]">
      <svg id=drawing width=300 height=200><circle id=dot cx=20 cy=20 r=10 />
      <rect id=box x=100 y=50 width=100 height=100 fill=none stroke=black /></svg>`);
    await act(tab, { action: 'drag', selector: '#dot', to: { selector: '#box' } });
    assert.deepEqual(await tab.evaluate('up'), ['drawing', 150, 100]);
    await tab.ok('click', { selector: '#box' });
    assert.equal(await tab.evaluate('up[0]'), 'box');
  });

  test('typing into an unseen field that passes its keys on', async () => {
    const tab = await open(`<pre id=line></pre><input id=keys style="opacity: 0; width: 1px">
      <script>keys.onkeydown = ({ key }) => { line.append(key === 'Enter' ? '⏎' : key); keys.value = '' }</script>`);
    assert.match(await tab.ok('type', { selector: '#keys', text: 'pwd', submit: true }), /unverified/);
    assert.equal(await tab.evaluate(() => line.textContent), 'pwd⏎');
  });

  test('choosing from a list that hides behind a drawing of itself, unless that is covered', async () => {
    const tab = await open(`<div style="width: 200px">
        <div style="position: relative; width: 0; height: 0; overflow: hidden">
          <select id=size style="position: absolute" onfocus="veil.hidden = false"><option>Small<option>Large</select></div>
        <div>Small ▾</div></div>
      <div id=veil hidden style="position: fixed; inset: 0">Wait</div>`);
    await act(tab, { action: 'select', selector: '#size', text: 'Large' });
    // Such widgets drop their own list down when the hidden one takes the focus.
    assert.equal(await tab.evaluate(() => veil.hidden), true);
    await tab.evaluate(() => veil.removeAttribute('hidden'));
    const { code } = await tab.call('act', { steps: [{ action: 'select', selector: '#size', text: 'Small' }] });
    assert.equal(code, 'COVERED');
    assert.equal(await tab.evaluate(() => size.value), 'Large');
  });
});

describe('replies', () => {
  test('an alert that follows a confirm is answered too', async () => {
    const tab = await open(`<button onclick="confirm('Go on?') && setTimeout(alert, 700, 'Under way')">Go</button>`);
    assert.match(await tab.ok('click', { selector: 'button', dialog: 'accept' }), /Go on\?.*Under way/s);
  });

  test('a fade that runs on an interval is waited for', async () => {
    const tab = await open(`<p id=note>Picker</p><button>Close</button><script>
      document.querySelector('button').onclick = () => {
        const start = performance.now()
        const fade = setInterval(() => {
          note.style.opacity = 1 - (performance.now() - start) / 200
          if (note.style.opacity <= 0) { note.remove(); clearInterval(fade) }
        }, 40)
      }</script>`);
    assert.match(await tab.ok('click', { selector: 'button' }), /settled.*- "Picker"/s);
  });

  test('a field that its change handler empties is said to be empty', async () => {
    const tab = await open(`<input aria-label=Code onchange="this.value = ''">`);
    assert.match(await tab.ok('type', { selector: 'input', text: 'k9' }), /the page made it ""/);
  });

  test('selecting text is an effect', async () => {
    const tab = await open('<div contenteditable>Tall ships</div>');
    const reply = await act(
      tab,
      { action: 'press', selector: 'div', key: 'Home' },
      { action: 'press', key: 'Shift+ArrowRight', count: 4 },
    );
    assert.match(reply, /Selected: "Tall"/);
    assert.doesNotMatch(reply, /No visible effect/);
  });

  test('a text that is written anew is one changed line', async () => {
    const tab = await open(`<p id=total>Total: 1</p><button onclick="total.textContent = 'Total: 2'">Add</button>`);
    const reply = await tab.ok('click', { selector: 'button' });
    assert.match(reply, /^~ "Total: 2"$/m);
    assert.doesNotMatch(reply, /Total: 1/);
  });
});

describe('what component libraries do', () => {
  const select = (selector, choice) => ({ action: 'select', selector, ...choice });
  const options = (names, marks = '') =>
    names.map((name) => `<p role="option" aria-selected="${marks.includes(name)}">${name}</p>`).join('');

  test('a list that takes several ends with just those, and an option is never a look-alike', async () => {
    const tab = await open(`<div role="listbox">${options(['Apple'])}</div>
      <div id="several" role="listbox" aria-multiselectable="true">${options(['Fig', 'Pineapple', 'Plum'], 'Fig Plum')}</div>
      <div id="deaf" role="listbox">${options(['Nut'])}</div>
      <script>several.onclick = ({ target }) => { target.ariaSelected = target.ariaSelected !== 'true' }</script>`);
    await refused(tab, 'act', { steps: [select('#several', { text: 'Apple' })] }, 'TARGET_NOT_FOUND');
    await act(tab, select('#several', { values: ['Fig', 'Pineapple'] }));
    const chosen = () => [...document.querySelectorAll('[aria-selected=true]')].map((each) => each.textContent);
    assert.deepEqual(await tab.evaluate(chosen), ['Fig', 'Pineapple']);
    await refused(tab, 'act', { steps: [select('#deaf', { text: 'Nut' })] }, 'NOT_APPLIED');
  });

  test('a list with no roles, that closes after each choice and shows only what is searched for', async () => {
    const tab =
      await open(`<div><span id="tags"></span><input id="box" role="combobox" aria-expanded="false" autocomplete="new-password"></div>
      <p>Plum</p><div id="list" style="position:absolute;top:90px"></div><script>
      const show = (names) => { box.ariaExpanded = names.length > 0; list.innerHTML = names.map((name) => '<div>' + name + '</div>').join('') };
      box.onclick = box.oninput = () => show(['Fig', 'Plum'].filter((name) => name.startsWith(box.value)).slice(0, 1));
      list.onclick = ({ target }) => { tags.append(target.textContent); box.value = ''; show([]) }</script>`);
    assert.doesNotMatch(await tab.ok('get_dom_snapshot'), /secret/);
    assert.doesNotMatch(await act(tab, select('#box', { values: ['Fig', 'Plum'] })), /unverified/);
    assert.equal(await tab.evaluate(() => tags.textContent), 'FigPlum');
  });

  test('a slider works through its thumb, and a field that only carries a value is not listed', async () => {
    const tab = await open(`<span style="display:block;position:relative;width:20px;height:20px;background:red">
      <input id="volume" type="range" style="position:absolute;clip:rect(0 0 0 0);width:100%;height:100%"></span>
      <input aria-hidden="true" tabindex="-1" style="opacity:0">`);
    assert.doesNotMatch(await tab.ok('get_dom_snapshot'), /textbox/);
    assert.match(await act(tab, { action: 'type', selector: '#volume', text: '70' }), /slider value="70"/);
  });

  test('a mask may add a country code or a decimal comma, and may not change the amount', async () => {
    const tab = await open('<input id="field" oninput="if (value.length === +dataset.at) value = dataset.to">');
    const typeMasked = async (text, to) => {
      await tab.evaluate((at, to) => void Object.assign(field.dataset, { at, to }), text.length, to);
      return (await tab.call('type', { selector: '#field', text })).code;
    };
    assert.equal(await typeMasked('5551234567', '+1 (555) 123-4567'), undefined);
    assert.equal(await typeMasked('1234.5', '1.234,50 €'), undefined);
    assert.equal(await typeMasked('1250', '12,50'), 'NOT_APPLIED');
  });

  test('an animation in a shadow root is waited for, and so is a menu that no timer of the step brings', async () => {
    const tab = await open(`<div id="host"></div><button id="menu">Menu</button><script>
      const root = host.attachShadow({ mode: 'open' }); root.innerHTML = '<button>Fade</button>';
      root.firstChild.onclick = ({ target }) => target.animate({ opacity: [1, 0.5] }, 150).finished.then(() => root.append('Faded'));
      menu.onclick = () => scheduler.postTask(() => menu.insertAdjacentHTML('afterend', '<button>Item</button>'), { delay: 100 })</script>`);
    assert.match(await act(tab, { action: 'click', name: 'Fade' }), /\+ "Faded"/);
    await act(tab, { action: 'click', name: 'Menu' }, { action: 'click', name: 'Item' });
  });
});

describe('what could pass for a success', () => {
  test('a text that the page takes back a moment later is an error, unless a step sent it', async () => {
    const tab = await open(`<input id="late" oninput="setTimeout(() => { value = '' }, 60)">
      <form onsubmit="reset(); return false"><input id="chat"></form>`);
    assert.match(
      await refused(tab, 'type', { selector: '#late', text: 'a' }, 'NOT_APPLIED'),
      /then the page emptied it/,
    );
    await act(
      tab,
      { action: 'type', selector: '#chat', text: 'a' },
      { action: 'press', key: 'Enter' },
      { action: 'type', selector: '#chat', text: 'b' },
    );
    await tab.ok('type', { selector: '#chat', text: 'c', submit: true });
  });

  test('a hidden option is not chosen, nor a button clicked that its press disables', async () => {
    const tab = await recording(`<select><option>A<option hidden>B<option disabled>C<option value="on">C</select>
      <button data-part="once" onmousedown="disabled = true">Once</button>`);
    await refused(tab, 'act', { steps: [{ action: 'select', selector: 'select', text: 'B' }] }, 'TARGET_NOT_FOUND');
    await act(tab, { action: 'select', selector: 'select', text: 'C' }, { action: 'click', name: 'Once' });
    assert.deepEqual([await tab.evaluate(() => document.querySelector('select').value), await hitsOf(tab)], ['on', []]);
  });

  test('in a hidden tab a list loads more at its end, and a scripted animation finishes', async () => {
    const tab = await rig.openShared('<p>Start', { level: 'full', active: false });
    const url =
      rig.site.page(`<div id="list" style="height:80px;overflow:auto"><p style="height:400px">First</p><div id="end"></div></div>
      <button onclick="animate({ opacity: [1, 0.5] }, 200).onfinish = () => this.after('Closed')">Close</button><script>
      class Watcher extends IntersectionObserver {}
      new Watcher(([{ isIntersecting }]) => isIntersecting && end.before('Second'), { root: list }).observe(end)</script>`);
    await tab.ok('navigate', { url });
    assert.doesNotMatch(await act(tab, { action: 'scroll', selector: '#list', dy: 50 }), /Second/);
    assert.match(await act(tab, { action: 'scroll', selector: '#list', dy: 900 }), /\+ "Second"/);
    assert.match(await act(tab, { action: 'click', name: 'Close' }), /\+ "Closed"/);
  });

  test('a word is not made of two cells or buttons, and may run on into a link', async () => {
    const tab = await open(
      '<table><tr><td>12<td>99</table><button>No</button><button>OK</button><p>un<a href="/">done</a>',
    );
    for (const text of ['1299', 'nook']) await refused(tab, 'wait_for', { text, timeoutMs: 1 }, 'TIMEOUT');
    for (const text of ['12 99', 'undone']) await tab.ok('wait_for', { text, timeoutMs: 1 });
  });

  test('a closed drawer is left out, and cells stay under their headers below a row span', async () => {
    const tab =
      await open(`<body style="height:3000px"><p style="position:fixed;right:0;width:99px;transform:translateX(100%)">Right</p>
      <p style="position:absolute;left:0;width:99px;transform:translateX(-100%)">Left</p>
      <table><tr><td rowspan="2">A<td>B<tr><td>C<tr><td>D<td>E</table>`);
    assert.deepEqual((await outlineOf(tab)).slice(1), [' row "A"|"B"', ' row ""|"C"', ' row "D"|"E"']);
  });
});
