// Takes the pictures in docs/show.md: npm run build && node --import tsx extension/test/show/make-screenshots.ts
import { writeFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { startRig } from '../rig/index.ts';
import { boxOf, middle, part, user } from './support.ts';

const PAGE = `<meta charset=utf-8><title>Billing</title><style>
  body { font: 14px system-ui; margin: 32px 48px; color: #222 } h1 { font-size: 22px } label { display: block; margin: 18px 0 }
  input:not([type]), select { display: block; width: 240px; margin-top: 6px; padding: 5px; font: inherit; box-sizing: border-box }
  button { font: inherit; padding: 6px 14px } table { border-collapse: collapse; margin-top: 24px }
  td, th { padding: 5px 28px 5px 6px; text-align: left; border-bottom: 1px solid #ddd }</style>
  <h1>Billing</h1><label>Company <input value="Example Ltd"></label><label>VAT number <input id=vat></label>
  <label><input type=checkbox id=mail> Send invoices by mail</label><button>Save changes</button>
  <table><tr><th>Invoice<th>Month<th>Amount<tr><td>1041<td>November<td>€48.00<tr id=row><td>1058<td>December<td>€96.00</table>`;

const rig = await startRig({ flags: ['--window-size=760,540'] });
try {
  const tab = await rig.openShared(PAGE);
  const agent = await rig.client({ agent: 'claude-code' });
  const shoot = async (name) => {
    const { data } = await tab.withSession((session) => session.send('Page.captureScreenshot'));
    await writeFile(fileURLToPath(new URL(`../../../docs/images/${name}.png`, import.meta.url)), data, 'base64');
  };

  const steps = [
    { instruction: 'Type your VAT number, with the two letters of its country.', action: 'type', selector: '#vat' },
    { instruction: 'Tick this to get each invoice by mail.', action: 'check', selector: '#mail' },
    { instruction: 'Save.', selector: 'button' },
  ];
  const guide = agent.ok('guide', { steps });
  await part(tab, 'tag badge faint', /3/);
  await shoot('guide');
  await user(tab).press('Stop');
  await guide;

  const pick = agent.ok('pick', { reason: 'Which invoice looks wrong?' });
  await part(tab, 'panel');
  await user(tab).move(middle(await boxOf(tab, '#row')));
  await user(tab).key('ArrowUp', 38);
  await part(tab, 'mark filled');
  await shoot('picker');
  await user(tab).key('Enter', 13);
  console.log(await pick);
} finally {
  await rig.close();
}
