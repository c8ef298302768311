import type { Step } from '../../../../protocol/generated/types.ts';
import type { Chord, Performance, Performed } from '../../page/act/types.ts';
import type { Permit } from '../../worker/handles.ts';
import { unlessFrameFails } from '../read/frames.ts';
import { type TrustedSender, trustedInput } from '../trusted/input.ts';
import { sendFiles } from './files.ts';
import { type Located, throughFrames } from './locate.ts';
import type { Planned } from './plan.ts';
import type { Run } from './run.ts';

const DELETE: Chord = {
  key: 'Delete',
  code: 'Delete',
  keyCode: 46,
  altKey: false,
  ctrlKey: false,
  metaKey: false,
  shiftKey: false,
};

/** Takes a step that has a target in a page. */
export async function stepInPage(
  run: Run,
  permit: Permit,
  step: Step,
  located: Located,
  planned: Planned,
): Promise<void> {
  const { tab } = run;
  const { page, ref, point, facts, chord } = located;
  const scrollsIntoView = step.action === 'scroll' && step.dx === undefined && step.dy === undefined;
  const takesInput = step.action !== 'select' && step.action !== 'upload' && !scrollsIntoView;
  const input = takesInput ? await trustedInput(permit, step, run.options.trusted) : undefined;
  run.mayRaise = input?.mayRaise === true;
  const top = await tab.page();
  run.origin ??= top;
  if (planned.files) await sendFiles(permit, page, planned.files);
  if (!located.hooked) await permit.installActionHooks(page);
  const to = planned.to && { ref: planned.to.ref, point: planned.to.point };
  const performance: Performance = { step, ref, point, facts, to, watch: run.watch };
  // The gate hands out a new object for a frame each time.
  for (const known of run.pages) if (known.documentId === page.documentId) run.pages.delete(known);
  run.pages.add(page);
  if (page.frameId !== 'top') {
    await run.lookOn(top);
    const inner = await permit.ask(page, 'reach', performance);
    if (inner) await throughFrames(tab, permit, page, inner);
  }
  const performed =
    (input && (await sendRealInput(run, permit, input, located, performance))) ??
    (await permit.ask(page, 'perform', performance));
  const label =
    step.action === 'press'
      ? `press ${facts.key}`
      : `${step.action}${facts.control?.role === 'generic' && step.action === 'scroll' ? '' : ` ${ref}`}`;
  run.stepDone(chord && step.submit ? `${label} + Enter` : label, performed.note);
  await run.absorb(performed);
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
  const { point, end, usePageEvents } = await permit.ask(page, 'prepareInput', performance);
  if (usePageEvents) return undefined;
  run.usedRealInput = true;
  const verify = (): Promise<Performed> => permit.ask(page, 'verifyInput', null);
  let note: string | undefined;
  if (point) {
    const at = { page, ref, ...(await throughFrames(run.tab, permit, page, point)) };
    if (end) await input.drag(at, await throughFrames(run.tab, permit, page, end));
    else if (step.action === 'hover') await input.hover(at);
    else if (step.action === 'scroll') await input.wheel(at, step.dx ?? 0, step.dy ?? 0);
    else await input.click(at, step);
  } else if (step.action === 'type') {
    if (step.text) await input.insertText(page, step.text);
    else if (step.clear !== false) await input.press(page, DELETE);
    const typed = await verify();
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
