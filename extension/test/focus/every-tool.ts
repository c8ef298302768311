import assert from 'node:assert/strict';

export const PAGE = `<title>Bench</title>
<style>#pad, #zone { width: 120px; height: 40px; background: #ccc } #list { height: 40px; overflow: auto }</style>
<button id="button">Count</button> <input id="field" aria-label="Field"> <input id="box" type="checkbox" aria-label="Box">
<select id="size" aria-label="Size"><option>S<option>L</select>
<button id="ask" onclick="log.push('confirm ' + confirm('Sure?'))">Ask</button>
<a id="link" href="?linked" target="_blank">Link</a> <button id="opener" onclick="window.open('?opened')">Window</button>
<div id="pad">Pad</div><div id="zone">Zone</div><div id="list"><p style="height: 900px">List</div>
<script>
  const log = [];
  for (const type of ['click', 'keydown', 'input', 'mouseover', 'mouseup', 'contextmenu']) {
    addEventListener(type, (event) => log.push([type, event.target.id, event.isTrusted].join(' ')), true);
  }
  fetch('?data');
</script>`;

const logs = (entry) => async (tab) =>
  assert.ok((await tab.evaluate('log')).includes(entry), `no ${entry} in the page`);
const holds = (expression) => async (tab) => assert.ok(await tab.evaluate(expression), expression);
const says =
  (pattern) =>
  (_tab, { text }) =>
    assert.match(text, pattern);
const step = (fields) => ({ steps: [fields] });

/**
 * Calls that need the page, each with its proof in the page or the reply. `needs` names what a call takes besides:
 * pixels, or a press of the real mouse.
 */
export function pageCalls(trusted) {
  const input = (tool, args, check, needs) => ({ tool, args: { ...args, trusted }, check, needs: trusted && needs });
  const opensTab = says(/pop-?up|new tab/i);
  return [
    input('click', { selector: '#button' }, logs(`click button ${trusted}`)),
    input('click', { selector: '#pad' }, logs(`click pad ${trusted}`), 'mouse'),
    input('click', { selector: '#pad', button: 'right' }, logs(`contextmenu pad ${trusted}`), 'mouse'),
    input('click', { selector: '#ask', dialog: 'accept' }, logs('confirm true')),
    input('click', { selector: '#link' }, opensTab),
    input('click', { selector: '#opener' }, opensTab),
    input('type', { selector: '#field', text: 'agent' }, holds('field.value === "agent"')),
    input('press_key', { selector: '#field', key: 'Escape' }, logs(`keydown field ${trusted}`)),
    input('act', step({ action: 'check', selector: '#box' }), holds('box.checked')),
    input('act', step({ action: 'select', selector: '#size', text: 'L' }), holds('size.value === "L"')),
    input('act', step({ action: 'hover', selector: '#zone' }), logs(`mouseover zone ${trusted}`)),
    input('act', step({ action: 'scroll', selector: '#list', dy: 100 }), holds('list.scrollTop > 0')),
    input(
      'act',
      step({ action: 'drag', selector: '#pad', to: { selector: '#zone' } }),
      logs(`mouseup zone ${trusted}`),
      'mouse',
    ),
  ];
}

export const READS = [
  { tool: 'get_dom_snapshot', args: {}, check: says(/button "Count"/) },
  { tool: 'find', args: { text: 'Count' }, check: says(/button "Count"/) },
  { tool: 'get_page_content', args: { format: 'text' }, check: says(/Zone/) },
  { tool: 'wait_for', args: { text: 'Zone' }, check: says(/./) },
  { tool: 'execute_script', args: { code: 'window.ran = true; console.log("logged")' }, check: holds('window.ran') },
  { tool: 'screenshot', args: {}, check: (_tab, { images }) => assert.equal(images.length, 1), needs: 'pixels' },
];
