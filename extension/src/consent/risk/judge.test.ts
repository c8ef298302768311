import assert from 'node:assert/strict';
import { test } from 'node:test';
import { risksOf } from './judge.ts';
import { WORD_RISKS } from './kinds.ts';
import {
  button,
  buttons,
  click,
  control,
  field,
  form,
  icon,
  link,
  links,
  press,
  SITE,
  submit,
} from './labelled/steps.ts';
import { builtInWords } from './words/index.ts';

const NO_EDITS = { added: {}, ignored: [] };
const CARD = form('/checkout', { 'Card number': '(filled)' });

function assertRisks(expected, steps, words = NO_EDITS) {
  for (const step of steps) assert.deepEqual(risksOf(step, words), expected, JSON.stringify(step).slice(0, 300));
}

function type(into, text, more = {}) {
  return { action: 'type', control: into, text, ...more };
}

test('every built-in word asks as a button, for its own kind', () => {
  for (const kind of WORD_RISKS) {
    const words = builtInWords(kind).flatMap(({ words }) => words);
    assert.deepEqual(
      words.filter((word) => !risksOf(button(word), NO_EDITS).includes(kind)),
      [],
      kind,
    );
  }
});

test('a command counts where the verb stands', () => {
  assertRisks(
    ['delete'],
    buttons('Delete file | Yes, permanently delete | Datei löschen | ファイルを削除する | 删除文件 (3)'),
  );
  assertRisks(['publish'], buttons('Save and publish | Post'));
  assertRisks([], buttons('Undo delete | Nicht löschen | 削除しない | 已删除 | Post title | Remove filter | Sender'));
});

test('a verb and its object combine', () => {
  assertRisks(
    ['pay'],
    buttons('Finalize wire transfer | Dauerauftrag jetzt ausführen | 振込を実行する | Book for $80'),
  );
  assertRisks(['delete'], buttons('End my Premium Family plan | Confirm delete | Löschen bestätigen | 예약 취소'));
  assertRisks([], buttons('Confirm payment method | Close account menu | Cancel | Kauf nicht bestätigen | 订单已取消'));
});

test('a verb that is also a noun counts with any object but an aspect', () => {
  assertRisks(['publish'], buttons('Merge client | Unisci fornitore'));
  assertRisks(['pay'], buttons('Refund two nights | Vender acciones'));
  assertRisks([], [...buttons('Refund date | Merge cells | Report history'), link('Transfer')]);
});

test('a price makes a verb of getting a purchase', () => {
  assertRisks(['pay'], buttons('Get it for $12 | Für 9,99 € holen'));
  assertRisks([], buttons('Get it | Add to cart $12 | Blue mug $12'));
});

test('deleting a selection asks, and dropping one does not', () => {
  assertRisks(['delete'], buttons('Delete selection | Supprimer la sélection | Apagar seleção'));
  assertRisks([], buttons('Remove selection | Effacer la sélection'));
});

test("a button that repeats the verb of its dialog's question takes its meaning", () => {
  assertRisks(['delete'], [button('Leave', { dialog: 'Leave this team?' })]);
  assertRisks([], [button('Stay', { dialog: 'Leave this team?' }), button('Leave', { dialog: 'Leave this page?' })]);
  assertRisks(['delete'], [button('Yes', { dialog: 'Leave this team? Its history stays.' })]);
  assertRisks([], [button('Cancel', { dialog: 'Delete it? You cannot cancel later.' })]);
  assertRisks(['authorize'], [button('Continue', { dialog: 'Notes wants to access your account' })]);
});

test('some verbs count only on a button that submits', () => {
  assertRisks(['send'], [submit('Email the seller', form('/c'))]);
  assertRisks(['publish'], [submit('Share with neighbours', form('/c'))]);
  assertRisks([], [button('Email the seller'), submit('Order by price', form('/c'))]);
});

test('case, accents, width and invisible characters change nothing', () => {
  assertRisks(['delete'], buttons('DELETE | Ｄｅｌｅｔｅ | De\u200ble\u00adte | LOSCHEN | Lo\u0308schen | SİL | حَذْف'));
});

test('a long name is judged by its ends', () => {
  const million = 1_000_000;
  const names = [
    `Delete ${'x '.repeat(million)}`,
    `${' \u200b'.repeat(million)}Delete`,
    `${'('.repeat(million)}を削除`,
  ];
  assertRisks(
    ['delete'],
    names.map((name) => button(name)),
  );
  assertRisks([], [button('yes '.repeat(million)), icon('aB'.repeat(million))]);
});

test('links and rows ask only for a bare command or a deleting address', () => {
  assertRisks([], [...links('Sent | Pay gap widens | Delete a branch in Git'), click('row', 'Send me the file')]);
  assertRisks([], [click('checkbox', 'Delete'), click('tab', 'Send')]);
  assertRisks(['delete'], [link('Delete comment'), link('', '/notes/7/delete'), link('Trash', '/p?action=trash')]);
  assertRisks(['send'], [link('Send the report', '/page#')]);
});

test('an address asks only when it deletes a record', () => {
  const go = (path) => ({ action: 'navigate', destination: SITE + path });
  assertRisks(['delete'], ['/notes/7/delete', '/delete.php?id=7'].map(go));
  assertRisks([], ['/operators/delete', '/search?q=delete', '/pay/7', '/%'].map(go));
});

test('an icon is judged by its hints, and a named button by its caption', () => {
  assertRisks(
    ['delete'],
    [icon('deleteRow'), icon('fa fa-trash'), button('🗑️'), button('Row 3', { hints: ['Delete'] })],
  );
  assertRisks([], [icon('remove-filter'), button('Close', { hints: ['remove-icon'] })]);
});

test("a bare OK takes its dialog's name", () => {
  const dialog = 'Do you want to delete this file?';
  assertRisks(['delete'], [button('OK', { dialog }), button('Yes, continue', { dialog })]);
  assertRisks([], [button('Cancel', { dialog }), button('OK', { dialog: 'Rename' })]);
  assertRisks(['delete'], [button('OK', { dialog: 'This cannot be undone' })]);
  assertRisks(['pay'], [button('Confirm', { dialog: 'Review your transfer' })]);
  assertRisks([], [button('Next', { dialog: 'Review your transfer' })]);
  assertRisks([], [button('Allow all', { dialog: 'We use cookies' })]);
});

test('a generic button takes its meaning from the form', () => {
  assertRisks(['pay'], [submit('Continue', CARD), press('Enter', field('CVC', { secret: true, form: CARD }))]);
  assertRisks(['send'], [submit('Submit', form('/c', { Message: 'Hi' })), submit('Reply', form('/c', { Text: 'Hi' }))]);
  assertRisks(
    ['authorize'],
    [submit('Continue', form('/oauth/authorize', { client_id: '7', csrf_token: '(filled)' }))],
  );
  assertRisks(
    [],
    [
      submit('Continue', form('/checkout', { 'Card number': '(empty)' })),
      submit('Back', CARD),
      submit('Submit', form('/settings', { 'Show comment count': 'checked' })),
      submit('Continue', form('/oauth/authorize', { Password: '(filled)' })),
      button('Reply'),
    ],
  );
});

test('Enter, Space and submit count like the button that they trigger', () => {
  const pay = button('Pay');
  assertRisks(
    ['pay'],
    [
      press('Enter', pay.control),
      press('Space', pay.control),
      press('Enter', field('Amount'), pay),
      type(field('Amount'), '5', { submit: true, triggers: pay.control }),
    ],
  );
  assertRisks([], [press('Tab', pay.control), press('Space', field('Amount')), type(field('Amount'), '5')]);
});

test('Enter sends from a composer', () => {
  const chat = field('Message #general', { multiline: true });
  const body = field('Message Body', { multiline: true });
  assertRisks(['send'], [press('Enter', chat), type(chat, 'Hi', { submit: true }), press('Meta+Enter', body)]);
  assertRisks(
    [],
    [press('Shift+Enter', chat), press('Enter', body), press('Enter', field('Search chat', { search: true }))],
  );
});

test('Delete and a drag delete items, not text', () => {
  const drag = (name) => ({ action: 'drag', control: control('row', 'a.txt'), triggers: control('treeitem', name) });
  assertRisks(['delete'], [press('Delete', control('row', 'a.txt')), drag('Trash, 3 unread'), drag('ゴミ箱')]);
  assertRisks([], [press('Delete', field('Title')), drag('Archive')]);
});

test('choosing an action outside a form asks', () => {
  const choose = (text, more) => ({ action: 'select', text, control: control('combobox', 'Actions', more) });
  assertRisks(['delete'], [choose('Delete')]);
  assertRisks([], [choose('Archive'), choose('Delete', { form: form('/bulk') })]);
});

test('text that enters a secret field asks', () => {
  const password = field('Password', { secret: true });
  assertRisks(['secret'], [type(password, 'x'), ...['a', 'Shift++', 'Space'].map((key) => press(key, password))]);
  assertRisks([], [press('Tab', password), press('Control+a', password), press('Enter', password, button('Sign in'))]);
});

test('a line in a terminal asks', () => {
  const shell = field('Terminal input', { terminal: true, multiline: true });
  assertRisks(
    ['terminal'],
    [type(shell, 'ls\n'), type(shell, 'ls', { submit: true }), press('Enter', shell), press('Control+j', shell)],
  );
  assertRisks([], [type(shell, 'ls'), press('Control+c', shell)]);
});

test('uploads, scripts, bodies and accepted dialogs always ask', () => {
  assertRisks(['upload'], [{ action: 'upload' }]);
  assertRisks(['script'], [{ action: 'script' }]);
  assertRisks(['private_data'], [{ action: 'read_body' }]);
  assertRisks(['delete', 'dialog'], [{ ...button('Delete'), acceptsDialog: true }]);
  assertRisks([], [{ action: 'dialog' }, { ...button('Delete'), action: 'hover' }]);
});

test("the user's words are plain text", () => {
  const words = { added: { publish: ['Ship it', '出荷', '.*', ' '] }, ignored: ['send test', '(', ''] };
  assertRisks(['publish'], buttons('Now SHIP IT! | 今日出荷する | Match .*'), words);
  assertRisks([], buttons('Ownership items | Save | Send test mail'), words);
  assertRisks(['send'], [button('Send mail')], words);
  assertRisks(['delete'], [button('Send test and delete')], words);
});
