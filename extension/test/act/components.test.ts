import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { answer, assertRefused, nextCard } from '../consent/helpers.ts';
import { refIn, until, useRig } from '../rig/index.ts';
import { act, refused } from './support.ts';

const rig = useRig();
const bundles = new Map();

/** The source renders into `app`, and sets `read` to a function that returns the component's own state. */
async function open(source, options) {
  if (!bundles.has(source)) bundles.set(source, await rig.site.bundle(source));
  return rig.openShared(`<div id=app style="height:300px"></div>${bundles.get(source)}`, { level: 'full', ...options });
}

const stateOf = (tab) => tab.evaluate(() => read());
const react = (imports, body) => `import { useState } from 'react'; import { createRoot } from 'react-dom/client';
  import { flushSync } from 'react-dom'; ${imports}; function App() { ${body} } flushSync(() => createRoot(app).render(<App />))`;

const FORMS = {
  React: react(
    '',
    `const [form, setForm] = useState({ name: 'old', notes: '', size: 's', agree: false, day: '', left: false });
    const set = (key, from = 'value') => (event) => { const value = event.target[from]; setForm((old) => ({ ...old, [key]: value })) };
    window.read = () => form;
    return <form><input aria-label="Name" value={form.name} onChange={set('name')} onBlur={() => setForm((old) => ({ ...old, left: true }))} />
      <textarea aria-label="Notes" value={form.notes} onChange={set('notes')} /><input aria-label="Fixed" value="fixed" onChange={() => {}} />
      <select aria-label="Size" value={form.size} onChange={set('size')}><option value="s">Small</option><option value="l">Large</option></select>
      <input aria-label="Agree" type="checkbox" checked={form.agree} onChange={set('agree', 'checked')} />
      <input aria-label="Day" type="date" value={form.day} onChange={set('day')} /></form>`,
  ),
  Vue: `import { createApp, reactive } from 'vue/dist/vue.esm-browser.prod.js';
    const form = reactive({ name: 'old', notes: '', size: 's', agree: false, day: '', left: false }); window.read = () => ({ ...form });
    createApp({ setup: () => ({ form }), template: \`<input aria-label="Name" v-model="form.name" @blur="form.left = true">
      <textarea aria-label="Notes" v-model.lazy="form.notes" /><input aria-label="Fixed" :value="'fixed'" @input="$event.target.value = 'fixed'">
      <select aria-label="Size" v-model="form.size"><option value="s">Small</option><option value="l">Large</option></select>
      <input aria-label="Agree" type="checkbox" v-model="form.agree"><input aria-label="Day" type="date" v-model="form.day">\` }).mount(app)`,
};

const EDITORS = {
  CodeMirror: `import { EditorView, basicSetup } from 'codemirror';
    const view = new EditorView({ doc: 'old\\ntext', extensions: [basicSetup], parent: app }); window.read = () => view.state.doc.toString()`,
  Monaco: `import * as monaco from 'monaco-editor/editor/editor.api.js'; window.MonacoEnvironment = { getWorker: () => new Worker('data:,') };
    const editor = monaco.editor.create(app, { value: 'old\\ntext' }); window.read = () => editor.getValue()`,
  ProseMirror: `import { EditorState } from 'prosemirror-state'; import { EditorView } from 'prosemirror-view'; import { schema } from 'prosemirror-schema-basic';
    import { keymap } from 'prosemirror-keymap'; import { baseKeymap } from 'prosemirror-commands'; import 'prosemirror-view/style/prosemirror.css';
    const doc = schema.node('doc', null, ['old', 'text'].map((text) => schema.node('paragraph', null, schema.text(text))));
    const view = new EditorView(app, { state: EditorState.create({ doc, plugins: [keymap(baseKeymap)] }) });
    window.read = () => view.state.doc.textBetween(0, view.state.doc.content.size, '\\n')`,
  Lexical: `import { createEditor, $getRoot, $createParagraphNode, $createTextNode } from 'lexical'; import { registerRichText } from '@lexical/rich-text';
    const editor = createEditor({ onError(error) { throw error } }); app.contentEditable = 'true'; editor.setRootElement(app); registerRichText(editor);
    editor.update(() => { $getRoot().append(...['old', 'text'].map((text) => $createParagraphNode().append($createTextNode(text)))) });
    window.read = () => editor.read(() => $getRoot().getChildren().map((node) => node.getTextContent()).join('\\n'))`,
  Quill: `import Quill from 'quill'; import 'quill/dist/quill.core.css';
    const quill = new Quill(app); quill.setText('old\\ntext'); window.read = () => quill.getText().slice(0, -1)`,
  'a plain contenteditable': `app.contentEditable = 'true'; app.innerHTML = 'old<br>text'; window.read = () => app.innerText.replaceAll('\\u00a0', ' ')`,
};

for (const active of [true, false]) {
  describe(`in a ${active ? 'visible' : 'hidden'} tab`, () => {
    for (const [name, source] of Object.entries(FORMS)) {
      test(`a ${name} form takes every value into its state, or the step fails`, async () => {
        const tab = await open(source, { active });
        const outline = await tab.ok('get_dom_snapshot');
        const at = (label) => ({ ref: refIn(outline, `"${label}"`) });
        await act(
          tab,
          { action: 'type', ...at('Name'), text: 'Zoë' },
          { action: 'type', ...at('Notes'), text: 'a\nb' },
          { action: 'select', ...at('Size'), text: 'Large' },
          { action: 'check', ...at('Agree') },
          { action: 'type', ...at('Day'), text: '2027-03-04' },
        );
        assert.deepEqual(await stateOf(tab), {
          name: 'Zoë',
          notes: 'a\nb',
          size: 'l',
          agree: true,
          day: '2027-03-04',
          left: true,
        });
        await refused(tab, 'type', { ...at('Fixed'), text: 'other' }, 'NOT_APPLIED');
      });
    }

    for (const [name, source] of Object.entries(EDITORS)) {
      test(`${name} takes several lines once, appends, takes keys and is cleared`, async () => {
        const tab = await open(source, { active });
        const ref = refIn(await tab.ok('get_dom_snapshot'), 'textbox');
        const text = 'if (a) {\n  say("hi");\n}';
        const reply = await tab.ok('type', { ref, text });
        assert.equal(await stateOf(tab), text);
        if (active) assert.doesNotMatch(reply, /unverified|made it/);
        await tab.ok('type', { ref, text: ' (more', clear: false });
        assert.equal(await stateOf(tab), `${text} (more`);
        await tab.ok('type', { ref, text: 'one' });
        await act(tab, ...['Backspace', 'Enter', 'x'].map((key) => ({ action: 'press', key })));
        assert.equal(await stateOf(tab), 'on\nx');
        await tab.ok('type', { ref, text: '' });
        assert.equal((await stateOf(tab)).trim(), '');
      });
    }

    test("Radix's select is opened and chosen from by a select step", async () => {
      const source = react(
        "import * as Select from '@radix-ui/react-select'",
        `const [fruit, setFruit] = useState('Apple'); window.read = () => fruit;
        return <Select.Root value={fruit} onValueChange={setFruit}><Select.Trigger aria-label="Fruit"><Select.Value /></Select.Trigger>
          <Select.Portal><Select.Content position="popper"><Select.Viewport>{['Apple', 'Pear', 'Plum'].map((each) =>
            <Select.Item key={each} value={each}><Select.ItemText>{each}</Select.ItemText></Select.Item>)}</Select.Viewport></Select.Content></Select.Portal></Select.Root>`,
      );
      const tab = await open(source, { active });
      await act(tab, { action: 'select', role: 'combobox', name: 'Fruit', text: 'Plum' });
      assert.equal(await stateOf(tab), 'Plum');
      const opened = await tab.ok('click', { selector: 'button' });
      await tab.ok('click', { ref: refIn(opened, 'option "Pear"') });
      assert.equal(await stateOf(tab), 'Pear');
    });

    test('react-datepicker takes a typed date and a picked one', async () => {
      const source = react(
        "import DatePicker from 'react-datepicker'; import 'react-datepicker/dist/react-datepicker.css'",
        `const [day, setDay] = useState(new Date(2027, 0, 5)); window.read = () => day.toDateString();
        return <DatePicker selected={day} onChange={setDay} />`,
      );
      const tab = await open(source, { active });
      await tab.ok('type', { selector: 'input', text: '03/09/2027' });
      assert.equal(await stateOf(tab), 'Tue Mar 09 2027');
      await act(
        tab,
        { action: 'click', role: 'button', name: 'Next Month' },
        { action: 'click', role: 'gridcell', name: '15' },
      );
      assert.equal(await stateOf(tab), 'Thu Apr 15 2027');
    });

    test('a command reaches xterm.js once, and is reported as unverified', async () => {
      const source = `import { Terminal } from '@xterm/xterm'; import '@xterm/xterm/css/xterm.css';
        const terminal = new Terminal(); let got = ''; terminal.open(app); terminal.onData((data) => { got += data }); window.read = () => got`;
      const tab = await open(source, { active });
      assert.match(await tab.ok('type', { selector: '.xterm', text: 'ls -A "é b" | wc', submit: true }), /unverified/);
      assert.equal(await stateOf(tab), 'ls -A "é b" | wc\r');
    });

    test('a virtual list scrolls, and the reply shows its new rows', async () => {
      const source = react(
        "import { List } from 'react-window'; const Row = ({ index, style }) => <button style={style} onClick={() => { window.read = () => index }}>Row {index}</button>",
        'return <List rowComponent={Row} rowCount={10000} rowHeight={30} rowProps={{}} style={{ height: 300 }} />',
      );
      const tab = await open(source, { active });
      const reply = await act(tab, { action: 'scroll', dy: 15_000 });
      await tab.ok('click', { ref: refIn(reply, '"Row 503"') });
      assert.equal(await stateOf(tab), 503);
    });
  });
}

test('an approval shows the text of a Monaco editor, and is void when that changes', async () => {
  const tab = await open(EDITORS.Monaco, { level: 'ask' });
  await tab.evaluate("document.body.insertAdjacentHTML('beforeend', '<button id=run>Run</button>')");
  const drawn = (text) => until(async () => (await tab.evaluate('app.innerText')).includes(text));
  await drawn('old');
  for (const [tool, args, added] of [
    ['click', { selector: '#run' }, 'one'],
    ['press_key', { selector: '.native-edit-context', key: 'Control+Enter' }, 'two'],
  ]) {
    const call = tab.call(tool, args);
    const { drafts } = (await nextCard(rig)).question.steps[0].facts;
    assert.deepEqual(
      drafts.map(({ value }) => value),
      [await stateOf(tab)],
    );
    await tab.evaluate("app.querySelector('.native-edit-context').focus()");
    await tab.withSession((session) => session.send('Input.insertText', { text: added }));
    await drawn(added);
    await answer(rig);
    assertRefused(await call, 'APPROVAL_VOID');
  }
});
