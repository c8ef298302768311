// Takes docs/images/schedules.png: npm run build && node --import tsx extension/test/tasks/make-screenshots.ts
import { fileURLToPath } from 'node:url';
import { ScriptedAgent } from '../../../hosts/node/test/chat/scripted.ts';
import { openPanel, openView } from '../chat/panel.ts';
import { startRig } from '../rig/index.ts';
import { shows } from '../ui/helpers.ts';

const PLANS = [
  { name: 'Morning sales report', when: { kind: 'cron', pattern: '30 8 * * 1-5' }, sites: ['shop.example'] },
  { name: 'Watch the build', when: { kind: 'interval', minutes: 120 }, sites: ['ci.example'], level: 'act' },
];

const rig = await startRig();
try {
  await ScriptedAgent.add(rig.home, 'scripted');
  for (const each of PLANS) {
    const plan = { prompt: each.name, agent: 'scripted', level: 'read', ...each };
    await rig.command({ type: 'schedule', change: { type: 'save', plan } });
  }
  await rig.open('<title>Shop</title>');
  const panel = await openPanel(rig);
  await panel.colorScheme('light');
  await openView(panel, 'Schedules');
  await rig.command({ type: 'schedule', change: { type: 'run', id: (await rig.view()).schedules[0].id } });
  await shows(panel, 'The run finished.');
  await panel.screenshot(fileURLToPath(new URL('../../../docs/images/schedules.png', import.meta.url)));
} finally {
  await rig.close();
}
