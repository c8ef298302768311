import type { Step } from '../../../../protocol/generated/types.ts';
import type { Performance, Performed } from '../../page/act/types.ts';
import type { Page, Permit } from '../../worker/handles.ts';
import { unlessFrameFails } from '../read/frames.ts';
import { showStep } from '../show/activity.ts';
import { type TrustedSender, trustedInput } from '../trusted/input.ts';
import { dropPointBeyond } from './drop-point.ts';
import { sendFiles } from './files.ts';
import { type Located, questionFor, throughFrames } from './locate.ts';
import type { Planned } from './plan.ts';
import type { Run } from './run.ts';
import { targetCount } from './steps.ts';

/** A page with more frames of its own than this is not watched in all of them. */
const MAX_OWN_FRAMES = 5;

/** Takes a step that has a target in a page. `following` is the next step, if nothing is waited for before it. */
export async function stepInPage(
  run: Run,
  permit: Permit,
  step: Step,
  located: Located,
  planned: Planned,
  following?: Step,
): Promise<Pick<Performed, 'unsent' | 'next'>> {
  const { tab } = run;
  const { page, ref, point, facts } = located;
  const scrollsIntoView = step.action === 'scroll' && step.dx === undefined && step.dy === undefined;
  const takesInput = step.action !== 'select' && step.action !== 'upload' && !scrollsIntoView;
  const secret = await permit.fillSecrets(page, planned.facts);
  // Real input goes wherever the focus is, which may be another site's frame.
  const input = takesInput && !secret ? await trustedInput(permit, step, run.options.trusted) : undefined;
  run.mayRaise = input?.mayRaise === true;
  const top = await tab.page();
  run.origin ??= top;
  await showStep(tab, step, located);
  if (planned.files) await sendFiles(permit, page, planned.files);
  if (!located.hooked) await permit.installActionHooks(page);
  const far = planned.to?.page.documentId === page.documentId ? undefined : planned.to;
  const beyond = far && (await dropPointBeyond(run, permit, located, far));
  const to = planned.to && !far ? { ref: planned.to.ref, point: planned.to.point } : undefined;
  const next = following?.ref ? questionFor(following, { ref: following.ref }) : undefined;
  const performance: Performance = { step, ref, point, facts, to, beyond, secret, next, watch: run.watch };
  run.addPage(page);
  if (located.framed && run.options.settle !== false) await lookOnOwnFrames(run, page);
  if (page.frameId !== 'top') {
    await run.lookOn(top);
    const inner = await permit.ask(page, 'reach', performance);
    if (inner) await throughFrames(tab, permit, page, inner);
  }
  const performed =
    (input && (await sendRealInput(run, permit, input, located, performance))) ??
    (await permit.ask(page, 'perform', performance));
  const times = (step.count ?? 1) > 1 ? ` ×${step.count}` : '';
  run.stepDone(labelOf(step, located, performed) + times, performed.note);
  await run.absorb(performed);
  return performed;
}

function labelOf(step: Step, { ref, facts }: Located, { unsent }: Performed): string {
  const { action, submit } = step;
  if (action === 'press')
    return facts.control?.secret && facts.key?.match(/^(Shift\+)?.$/u) ? 'press' : `press ${facts.key}`;
  if (action === 'scroll' && targetCount(step) === 0) return action;
  return `${action} ${ref}${submit && !unsent ? ' + Enter' : ''}`;
}

/** A page's script reaches into the frames of its own origin, as an editor's toolbar does, and may open a dialog there. */
async function lookOnOwnFrames(run: Run, page: Page): Promise<void> {
  const { origin } = new URL(page.url);
  const own = (await run.tab.frames()).filter(
    ({ parentId, url }) => parentId === page.frameId && (url?.startsWith('about:') || url?.startsWith(`${origin}/`)),
  );
  const lookOn = async (id: string): Promise<void> => run.lookOn(await run.tab.page(id));
  await Promise.all(own.slice(0, MAX_OWN_FRAMES).map(({ id }) => unlessFrameFails(lookOn(id))));
}

/** Resolves with nothing when the step turns out to be one for page events. */
async function sendRealInput(
  run: Run,
  permit: Permit,
  input: TrustedSender,
  { page, ref, chord }: Located,
  performance: Performance,
): Promise<Performed | undefined> {
  const { step } = performance;
  const { point, end, keys, usePageEvents } = await permit.ask(page, 'prepareInput', performance);
  if (usePageEvents) return undefined;
  run.usedRealInput = true;
  const verify = (): Promise<Performed> => permit.ask(page, 'verifyInput', null);
  let note: string | undefined;
  if (point) {
    const at = { page, ref, ...(await throughFrames(run.tab, permit, page, point)) };
    if (end && performance.beyond) await input.drag(at, { x: at.x + end.x - point.x, y: at.y + end.y - point.y });
    else if (end) await input.drag(at, await throughFrames(run.tab, permit, page, end));
    else if (step.action === 'hover') await input.hover(at);
    else if (step.action === 'scroll') await input.wheel(at, step.dx ?? 0, step.dy ?? 0);
    else await input.click(at, step);
  } else if (step.action === 'type') {
    if (!keys) await input.insertText(page, step.text ?? '');
    for (const key of keys ?? []) await input.press(page, key);
    const typed = await verify();
    if (!chord || typed.unsent) return typed;
    await run.absorb(typed);
    note = typed.note;
  }
  // The gate judged one press of a key that triggers a control; the next might find the focus elsewhere.
  const presses = step.action === 'press' && !performance.facts.triggers ? (step.count ?? 1) : 1;
  for (let done = 0; chord && done < presses; done++) await input.press(page, chord);
  if (presses < (step.count ?? 1) && step.action === 'press') note = 'pressed once';
  const after = await unlessFrameFails(verify());
  return {
    dialogs: [],
    popups: [],
    leaving: false,
    ...after,
    note: [note, after?.note, input.note].filter(Boolean).join('; '),
  };
}
