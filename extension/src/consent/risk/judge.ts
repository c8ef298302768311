import type { StepFacts } from '../step.ts';
import { deletesWhenOpened } from './address.ts';
import { activationRisks, isTrash } from './control.ts';
import { keyRisks, typingRisks } from './keys.ts';
import type { Risk, RiskWords } from './kinds.ts';
import { bareCommandsIn, Reader } from './reader.ts';

/** A list of actions outside a form acts at once. In a form, the button that sends it is judged. */
function selectionRisks({ control, text }: StepFacts, reader: Reader): Risk[] {
  const option = reader.read(text);
  return [...reader.addedIn(option), ...(control?.form ? [] : bareCommandsIn(option))];
}

/** A drag with no other drop target is a press and a release on the control, which is all that many buttons need. */
function dragRisks({ control, triggers }: StepFacts, reader: Reader): Risk[] {
  if (triggers && isTrash(triggers, reader)) return ['delete'];
  return control && (triggers ?? control).ref === control.ref ? activationRisks(control, reader) : [];
}

function actionRisks(step: StepFacts, reader: Reader): Risk[] {
  switch (step.action) {
    case 'click':
    case 'check':
      return step.control ? activationRisks(step.control, reader) : [];
    case 'type':
      return typingRisks(step, reader);
    case 'press':
      return keyRisks(step, reader);
    case 'select':
      return selectionRisks(step, reader);
    case 'drag':
      return dragRisks(step, reader);
    case 'navigate':
      return deletesWhenOpened(step.destination, reader) ? ['delete'] : [];
    case 'upload':
    case 'script':
    case 'page_tool':
      return [step.action];
    case 'read_body':
    case 'read_bodies':
      return ['private_data'];
    // Unlike a body's, these credentials are not masked, so leave to read bodies must not cover them.
    case 'read_cookies':
    case 'read_storage':
      return ['site_data'];
    case 'replace_cookies':
    case 'remove_cookies':
    case 'remove_storage':
    case 'clear_cookies':
    case 'clear_storage':
      return ['delete'];
    case 'set_cookies':
    case 'set_storage':
    case 'emulate':
    case 'save_preset':
    case 'delete_preset':
    case 'hover':
    case 'scroll':
    case 'wait':
    case 'dialog':
    case 'close':
      return [];
  }
}

/** Why a step needs approval at the level `act`, each kind once. Empty for an ordinary step. */
export function risksOf(step: StepFacts, words: RiskWords): Risk[] {
  const risks = new Set(actionRisks(step, new Reader(words)));
  if (step.acceptsDialog) risks.add('dialog');
  return [...risks];
}
