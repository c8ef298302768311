// Takes two pictures in docs/images: npm run build && node --import tsx extension/test/builtin/make-screenshots.ts
import { fileURLToPath } from 'node:url';
import { ModelSettings } from '../../../hosts/node/src/builtin/models/settings.ts';
import { Proposals } from '../../../hosts/node/src/chat/memory/proposals.ts';
import { Memory } from '../../../hosts/node/src/chat/memory/store.ts';
import { ModelServer } from '../../../hosts/node/test/model-server/index.ts';
import { openPanel, openView } from '../chat/panel.ts';
import { startRig } from '../rig/index.ts';
import { shows } from '../ui/helpers.ts';

const rig = await startRig();
const model = await new ModelServer().start();
try {
  new ModelSettings(rig.home).save({ provider: 'ollama', baseUrl: model.url('ollama') });
  new Memory(rig.home).save({ text: 'Answer briefly. Stop before any payment.' });
  await rig.open(rig.site.page('<title>Shop</title>'));
  const note = { site: 'shop.example', text: 'Invoices are under Account, then Documents.' };
  const panel = await openPanel(rig);
  const shoot = async (view, text, name) => {
    await openView(panel, view);
    await shows(panel, text);
    await panel.screenshot(fileURLToPath(new URL(`../../../docs/images/${name}.png`, import.meta.url)));
  };
  await shoot('Models', 'qwen3', 'models');
  new Proposals(rig.home).add({ agent: 'builtin', note });
  await shoot('Memory', 'Invoices', 'proposal');
} finally {
  model.close();
  await rig.close();
}
