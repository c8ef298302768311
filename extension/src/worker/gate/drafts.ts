import type { PlannedStep } from '../../consent/approval.ts';
import type { Page } from '../handles.ts';

/** Adds what the editors round a control hold, for a step that can set off a page's own sending. */
export async function withDrafts(step: PlannedStep, page: Page | undefined): Promise<PlannedStep> {
  const { action, submit, control, triggers } = step.facts;
  const activates = action === 'click' || action === 'press' || action === 'drag' || submit;
  if (!page || !control || !activates) return step;
  const inForm = new Set([control, triggers].flatMap((each) => each?.form?.fields.map(({ ref }) => ref) ?? []));
  const near = await page.ask('draftsNear', { ref: control.ref });
  return { ...step, facts: { ...step.facts, drafts: near.filter(({ ref }) => !inForm.has(ref)) } };
}
