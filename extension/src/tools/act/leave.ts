import { ToolError } from '../../../../protocol/errors.ts';
import type { ToolArguments } from '../../../../protocol/generated/types.ts';
import type { Call, Page, Permit, TabHandle } from '../../worker/handles.ts';
import { unlessFrameFails } from '../read/frames.ts';
import { Run } from './run.ts';

/** A page that is stuck, frozen or off its site must not keep the agent from leaving it. */
const ASK_MS = 1500;
const MAX_FRAMES = 20;

type Asked = { page: Page; needsHooks: boolean };

/** Gives the page and its frames their say, as a beforeunload dialog would. Throws if one objects and that stands. */
export async function askToLeave(run: Run, permit: Permit, handsOver: (from: Page) => boolean): Promise<void> {
  const late = new Promise<[]>((resolve) => setTimeout(resolve, ASK_MS, []));
  for (const { page, needsHooks } of await Promise.race([pagesToAsk(run).catch(() => []), late])) {
    if (needsHooks) await permit.installActionHooks(page);
    run.addPage(page);
    const params = { watch: { ...run.watch, compare: false }, handsOver: page.frameId === 'top' && handsOver(page) };
    const answer = await unlessFrameFails(permit.ask(page, 'askToLeave', params));
    if (!answer) continue;
    await run.absorb({ ...answer, leaving: false });
    if (answer.leaving) continue;
    const cause = 'The page asked to confirm leaving (beforeunload), since changes may be unsaved. That was dismissed.';
    throw new ToolError('NOT_APPLIED', cause, 'To leave anyway, repeat with dialog: "accept".', 'not_started');
  }
}

async function pagesToAsk(run: Run): Promise<Asked[]> {
  const { tab } = run;
  const { frozen, discarded } = await tab.info();
  if (frozen || discarded) return [];
  const frames = (await tab.frames()).filter(({ url }) => url).slice(0, MAX_FRAMES);
  const ask = async (id: string): Promise<Asked[]> => {
    const page = await tab.page(id);
    if (id === 'top') run.origin ??= page;
    const { mayObject, hooked } = await page.ask('readiness', null, { timeoutMs: ASK_MS / 2 });
    return mayObject || id === 'top' ? [{ page, needsHooks: mayObject && !hooked }] : [];
  };
  return (await Promise.all(frames.map(({ id }) => ask(id).catch(() => [])))).flat();
}

export async function closeTab({ dialog }: ToolArguments['close_tab'], tab: TabHandle, call: Call): Promise<string> {
  const accept = dialog === 'accept';
  const run = new Run(tab, call, { settle: false });
  const permit = await tab.authorize({
    describe: () => ({ facts: { action: 'close', acceptsDialog: accept || undefined } }),
  });
  run.beginStep(permit, { accept });
  await askToLeave(run, permit, () => false);
  await permit.closeTab();
  call.stepDone('close');
  return `Closed ${tab.id}.`;
}
