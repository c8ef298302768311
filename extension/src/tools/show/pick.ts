import { CARD_LIFETIME_MS } from '../../consent/cards.ts';
import type { PickedElement } from '../../page/show/area.ts';
import type { Picked, PickOrder } from '../../page/show/picker.ts';
import type { Page, TabHandle, TabTool } from '../../worker/handles.ts';
import { quote, untrusted } from '../output/untrusted.ts';
import { childFrames, placeFrames, unlessFrameFails } from '../read/frames.ts';
import { STANDING } from './guide-step.ts';

const MAX_ELEMENTS = 30;
/** Shared among the elements of one pick. */
const MAX_TEXT = 4000;

type Choice = Exclude<Picked, 'cancelled'>;
type Found = PickedElement & { page: Page };

/** The first answer from any document of the tab. A frame that cannot be read is picked as one element. */
async function untilPicked(tab: TabHandle, banner: PickOrder['banner']): Promise<{ page: Page; picked: Picked }> {
  const top = await tab.page();
  const placed = (await placeFrames(tab)).filter(({ page, rendered }) => page && rendered);
  const ask = async (page: Page): Promise<{ page: Page; picked: Picked }> => {
    const frames = placed.filter(({ parent }) => parent.frameId === page.frameId).map(({ ref }) => ref);
    const order = { banner: page === top ? banner : undefined, frames };
    return { page, picked: await (await tab.drawable(page)).ask('pick', order, STANDING) };
  };
  // The top document comes last: its banner tells the user that all is ready.
  await Promise.all(placed.map(({ page }) => page && tab.drawable(page)));
  return Promise.race([...placed.flatMap(({ page }) => page ?? []), top].map(ask));
}

async function gather(tab: TabHandle, page: Page, picked: Choice): Promise<{ found: Found[]; total: number }> {
  const own = await (await tab.drawable(page)).ask('elementsIn', { picked, limit: MAX_ELEMENTS });
  const result = { found: own.elements.map((element) => ({ ...element, page })), total: own.total };
  for (const { ref, area } of own.frames) {
    const [child] = await childFrames(tab, page, await tab.frames(), [ref]);
    const inner = child?.page && (await unlessFrameFails(gather(tab, child.page, { area })));
    result.found.push(...(inner?.found ?? []));
    result.total += inner?.total ?? 0;
  }
  return result;
}

async function lineOf({ page, ref, label, selector }: Found, maxChars: number): Promise<string> {
  const text = (await page.ask('content', { format: 'text', ref, maxChars })).text.trim();
  const frame = page.frameId !== 'top' && `frameId=${page.frameId}`;
  return [label, selector && `selector=${quote(selector, Infinity)}`, frame, text && `text=${quote(text, maxChars)}`]
    .filter(Boolean)
    .join(' ');
}

async function describe(tab: TabHandle, page: Page, picked: Choice): Promise<string> {
  const { found, total } = await gather(tab, page, picked);
  const listed = found.slice(0, MAX_ELEMENTS);
  const lines = await Promise.all(listed.map((each) => lineOf(each, Math.floor(MAX_TEXT / listed.length))));
  const what = 'ref' in picked ? 'an element' : `an area with ${total} element(s)`;
  const cut = total > listed.length ? `, of which these are the first ${listed.length}` : '';
  return `The user picked ${what} in ${tab.id}${cut}${total > 0 ? `:\n${untrusted(lines.join('\n'))}` : '.'}`;
}

/** Resolves with the pick in words for an agent, with null if the user cancelled, and with nothing when time is up. */
export function letUserPick(
  tab: TabHandle,
  banner: PickOrder['banner'],
  timeoutMs: number = CARD_LIFETIME_MS,
): Promise<string | null | undefined> {
  return tab.display(timeoutMs, async (shown) => {
    const { page, picked } = await untilPicked(shown, banner);
    return picked === 'cancelled' ? null : describe(shown, page, picked);
  });
}

export const pick: TabTool<'pick'> = async ({ reason, activate, timeoutMs }, tab, call) => {
  // A page that cannot be drawn in is refused at once.
  await tab.page();
  if (activate) await tab.activate();
  const picked = await tab.waitInPage('pick', () =>
    letUserPick(tab, { asker: { agent: call.agent.name, reason } }, timeoutMs),
  );
  if (picked === null) return 'The user cancelled, and picked nothing. Do not ask again unasked.';
  return picked ?? 'The user picked nothing in time.';
};
