import type { Level } from './levels.ts';
import { risksOf } from './risk/judge.ts';
import type { Risk } from './risk/kinds.ts';
import type { Settings, Share } from './state.ts';
import type { ControlFacts, StepFacts } from './step.ts';

/** Who takes a step, where, and under which share. */
export interface StepContext {
  agent: string;
  origin: string;
  share: Share;
  level: Level;
  settings: Settings;
}

/** A step as a card showed it. */
export interface PlannedStep {
  facts: StepFacts;
  /** The risks for which it asks. */
  risks: Risk[];
  /** The site of the page or frame that it runs in. */
  origin: string;
  /** The document that holds its control. */
  document?: string;
}

/** The risks of a step that the level and the user's waivers do not already allow. */
export function openRisks(facts: StepFacts, { agent, origin, share, level, settings }: StepContext): Risk[] {
  const risks = risksOf(facts, settings.riskWords);
  if (level === 'full') {
    const allowed = facts.files?.every(({ path }) => settings.uploadFolders.some((folder) => isInside(folder, path)));
    return risks.filter((risk) => risk === 'upload' && !allowed);
  }
  const waivers = share.waivers.filter((waiver) => waiver.agent === agent && waiver.origin === origin);
  return risks.filter((risk) => !waivers.some((waiver) => waiver.risk === risk));
}

export function needsApproval({ facts, risks }: PlannedStep, level: Level): boolean {
  return risks.length > 0 || (level === 'ask' && facts.action !== 'wait');
}

/** Whether a step decides what its control holds afterwards. Merely touching a field must not unbind its value. */
export function setsItsField({ action, control }: StepFacts): boolean {
  if (action === 'click' || action === 'press') {
    return (
      /^(?:checkbox|radio|switch)$/.test(control?.role ?? '') || (action === 'press' && control?.editable === true)
    );
  }
  return action === 'type' || action === 'select' || action === 'check' || action === 'upload';
}

/**
 * Whether the approved plan covers step `index` as it is now. A risky step must be just what the card showed, apart
 * from the fields that the plan's own earlier steps filled in, whose text the card showed too.
 */
export function isCovered(plan: readonly (PlannedStep | undefined)[], index: number, step: PlannedStep): boolean {
  const shown = plan[index];
  if (!shown) return false;
  if (step.risks.length === 0 && !shown.facts.control) return true;
  if (shown.document !== step.document || !step.risks.every((risk) => shown.risks.includes(risk))) return false;
  const setters = plan.slice(0, index).flatMap((earlier) => (earlier && setsItsField(earlier.facts) ? earlier : []));
  const filled = new Set(setters.map(({ facts }) => facts.control?.ref));
  return bindingOf(shown.facts, filled) === bindingOf(step.facts, filled);
}

function bindingOf(
  { target: _, control, triggers, drafts = [], ...rest }: StepFacts,
  filled: Set<string | undefined>,
): string {
  const identify = (facts?: ControlFacts): unknown =>
    facts && [
      [facts.ref, facts.role, facts.name, facts.href, facts.dialog, filled.has(facts.ref) || facts.value],
      [facts.form?.action, facts.form?.fields.filter(({ ref }) => !filled.has(ref))],
    ];
  // A form sent by GET has its values in its destination; they are compared field by field above.
  const destination = control?.form ? undefined : rest.destination;
  const texts = drafts.flatMap(({ ref, value }) => (filled.has(ref) ? [] : [ref, value]));
  return JSON.stringify([{ ...rest, destination }, identify(control), identify(triggers), texts]);
}

function isInside(folder: string, path: string): boolean {
  const [base, file] = [folder, path].map((each) => each.replaceAll('\\', '/').replace(/\/+$/, ''));
  // The path of a file that was not found is not resolved, and may lead out of the folder again.
  return folder.trim() !== '' && file?.startsWith(`${base}/`) === true && !file.split('/').includes('..');
}
