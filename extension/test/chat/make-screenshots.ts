// Takes the panel's pictures in docs/images: npm run build && node --import tsx extension/test/chat/make-screenshots.ts
import { fileURLToPath } from 'node:url';
import { ScriptedAgent } from '../../../hosts/node/test/chat/scripted.ts';
import { startRig, until } from '../rig/index.ts';
import { shows } from '../ui/helpers.ts';
import { finished, openPanel, pickAgent, say, showsTab } from './panel.ts';

const ORDERS = `<title>Your orders</title><input id=q aria-label=Search>
  <form method=post><input name=order value=1042 aria-label=Order><button id=cancel>Delete order</button></form>`;

const plan = (status) => ({ plan: ['Filter the orders', 'Add up the totals'].map((text) => [text, status]) });

const SCRIPT = {
  spend: [
    { think: 'The list can be filtered by month.' },
    plan('pending'),
    { call: 'type', args: { selector: '#q', text: 'March' } },
    { call: 'get_page_content' },
    plan('completed'),
    { say: 'You spent **$131.50** in March:\n\n| Order | Item | Total |\n|---|---|--:|\n| 1041 | Boots | $90.00 |\n' },
    { say: '| 1042 | Socks | $41.50 |\n\nOrder `1042` has not shipped yet.' },
    { usage: { used: 36_000, size: 200_000, cost: { amount: 0.04, currency: 'USD' } } },
  ],
  Delete: [{ say: 'Deleting order 1042.' }, { call: 'click', args: { selector: '#cancel' } }],
  Save: [{ ask: 'Write orders.csv', kind: 'edit', input: { path: 'orders.csv' } }, { crash: 'Connection reset' }],
};

const rig = await startRig();
try {
  await ScriptedAgent.add(rig.home, 'scripted', SCRIPT, { title: 'Scripted agent' });
  await rig.open(ORDERS, { host: 'shop.test' });
  const panel = await openPanel(rig);
  const shoot = async (name, scheme = 'light') => {
    await panel.colorScheme(scheme);
    await panel.session.send('Input.dispatchMouseEvent', { type: 'mouseMoved', x: 0, y: 0 });
    await panel.screenshot(fileURLToPath(new URL(`../../../docs/images/panel-${name}.png`, import.meta.url)));
  };
  await showsTab(panel, 'Your orders');
  await pickAgent(panel, 'Scripted agent');
  await until(() => panel.has('Model'));
  await say(panel, 'What did I spend in March?');
  await finished(panel);
  await shoot('chat');

  await say(panel, 'Delete that order');
  await until(() => panel.has('Deny'));
  await shoot('card', 'dark');
  await panel.press('Deny');
  await finished(panel);

  await panel.press('New chat');
  await shows(panel, 'Earlier on this page');
  await say(panel, 'Save the orders as a table');
  await until(() => panel.has('Allow'));
  await panel.press('Options of this chat');
  await shoot('options');
  await panel.key('Escape');
  await panel.press('Allow');
  await finished(panel);
  await shoot('crash');

  await panel.press('History');
  await panel.press('More for Save the orders as a table');
  await shoot('history');
} finally {
  await rig.close();
}
