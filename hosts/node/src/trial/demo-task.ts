import { setTimeout as sleep } from 'node:timers/promises';
import { type Access, connectClient, refIn, textOf, toReply } from './agent.ts';

const ITEMS = ['Passport', 'Charger', 'Sunscreen'];

/** Works the demo page through the MCP endpoint, as an agent would. `pauseMs` lets a person follow the steps. */
export async function runDemoTask(access: Access, tabId: string, pauseMs: number): Promise<void> {
  const client = await connectClient(access, 'tabduct-trial');
  const call = async (name: string, args: Record<string, unknown> = {}): Promise<string> => {
    await sleep(pauseMs);
    console.log(`  ${name} ${JSON.stringify(args)}`);
    return textOf(name, toReply(await client.callTool({ name, arguments: { tabId, ...args } })));
  };
  try {
    const field = refIn(await call('get_dom_snapshot'), 'textbox "New item"');
    for (const text of ITEMS) await call('type', { ref: field, text, submit: true });
    await call('click', { ref: refIn(await call('get_dom_snapshot'), 'checkbox "Passport"') });
    const text = await call('get_page_content', { format: 'text' });
    const result = `1 of ${ITEMS.length} packed`;
    if (!text.includes(result)) throw new Error(`The demo page should say "${result}", and says:\n${text}`);
    console.log(`The page now says "${result}".`);
  } finally {
    await client.close();
  }
}
