import type { ToolArguments } from '../../../../protocol/generated/types.ts';
import { CARD_LIFETIME_MS } from '../../consent/cards.ts';
import type { Choice } from '../../page/show/guide-panel.ts';
import type { Call, Page, TabHandle } from '../../worker/handles.ts';
import { targetCount } from '../act/steps.ts';
import { framePath } from '../read/frames.ts';
import { findSpot, type Spot, unlessAbsent } from './targets.ts';

export type GuideStep = ToolArguments['guide']['steps'][number];
/** `done`: the user did it in the page. */
export type StepEnd = Choice | 'done';

export const STANDING = { timeoutMs: CARD_LIFETIME_MS };
const MAX_BADGES_AHEAD = 9;
const LOOK_AGAIN_MS = 300;
/** A frame smaller than this has no room for the instruction. */
const ROOMY = { width: 480, height: 360 };

export const lookAgain = (): Promise<undefined> =>
  new Promise((resolve) => setTimeout(() => resolve(undefined), LOOK_AGAIN_MS));

export function actionOf(step: GuideStep): NonNullable<GuideStep['action']> {
  return step.action ?? (targetCount(step) > 0 ? 'click' : 'look');
}

/** The element itself, or else the innermost frame round it whose document has room. */
async function anchorOf(tab: TabHandle, spot: Spot): Promise<Spot> {
  let anchor = spot;
  for (const { box, parent, ref } of (await framePath(tab, spot.page)).reverse()) {
    if (box.width >= ROOMY.width && box.height >= ROOMY.height) break;
    anchor = { page: parent, ref };
  }
  return anchor;
}

/** Numbers the later steps whose elements are on this page. */
async function markAhead(tab: TabHandle, steps: GuideStep[], index: number, current?: Spot): Promise<void> {
  const marked = new Set([current?.ref]);
  for (const [offset, step] of steps.slice(index + 1, index + 1 + MAX_BADGES_AHEAD).entries()) {
    const spot = targetCount(step) > 0 ? await unlessAbsent(findSpot(tab, step)) : undefined;
    if (!spot || marked.has(spot.ref)) continue;
    marked.add(spot.ref);
    const page = await tab.drawable(spot.page);
    page.ask('mark', { ref: spot.ref, badge: index + offset + 2, faint: true }, STANDING).catch(() => undefined);
  }
}

async function untilPresent(tab: TabHandle, { signal }: Call, step: GuideStep): Promise<undefined> {
  while (!signal.aborted && !(await unlessAbsent(findSpot(tab, step)))) await lookAgain();
  return undefined;
}

/** Draws one step until the user ends it. Resolves with nothing when its element came or went, to be drawn afresh. */
export async function showGuideStep(
  tab: TabHandle,
  call: Call,
  { steps, auto = false }: ToolArguments['guide'],
  step: GuideStep,
): Promise<StepEnd | undefined> {
  const [index, doing] = [steps.indexOf(step), actionOf(step)];
  const spot = targetCount(step) > 0 ? await unlessAbsent(findSpot(tab, step)) : undefined;
  const missing = !spot && targetCount(step) > 0;
  const ends: Promise<StepEnd | undefined>[] = missing ? [untilPresent(tab, call, step)] : [];
  if (spot) {
    const [page, { ref }] = [await tab.drawable(spot.page), spot];
    if (doing !== 'look') ends.push(page.ask('untilDone', { ref, doing }, STANDING).then(() => 'done'));
    ends.push(page.ask('mark', { ref, badge: index + 1 }, STANDING).then(() => undefined));
    page.ask('reveal', { ref }).catch(() => undefined);
  }
  const showPanel = async (): Promise<Choice> => {
    const anchor: { page: Page; ref?: string } = spot ? await anchorOf(tab, spot) : { page: await tab.page() };
    const place = { number: index + 1, count: steps.length, near: anchor.ref };
    const panel = {
      ...place,
      agent: call.agent.name,
      instruction: step.instruction,
      missing,
      auto: auto && doing !== 'look',
      // A played step would be taken again, under the approval that it had the first time.
      mayGoBack: index > 0 && !auto,
    };
    const page = await tab.drawable(anchor.page);
    const pressed = page.ask('guidePanel', panel, STANDING);
    markAhead(tab, steps, index, spot).catch(() => undefined);
    return pressed;
  };
  return Promise.race([...ends, showPanel()]);
}
