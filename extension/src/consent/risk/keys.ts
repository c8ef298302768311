import type { ControlFacts, StepFacts } from '../step.ts';
import { activationRisks, formRisks } from './control.ts';
import type { Risk } from './kinds.ts';
import { LEXICON } from './lexicon.ts';
import { commandsIn, type Reader } from './reader.ts';
import { lettersOf, spellOut } from './text.ts';

interface Chord {
  /** In lower case. */
  key: string;
  /** Control or Command is held. */
  command: boolean;
  shift: boolean;
}

const ENTER = new Set(['enter', 'return', 'numpadenter', '\n', '\r']);
const SPACE = new Set([' ', 'space', 'spacebar']);
const ERASE = new Set(['delete', 'del', 'backspace']);
/** With Control, these run the line in a shell as Enter does. */
const ACCEPT_LINE = /^(?:key)?[jmo]$/;
const PRINTABLE = /^(?:.|key[a-z]|digit\d|numpad\d)$/u;

function chordOf(text: string): Chord {
  const parts = text.toLowerCase().split(/\+(?!$)/);
  const key = parts.pop() ?? '';
  const command = parts.some((part) => /^(?:control|ctrl|meta|cmd|command|mod)/.test(part));
  return { key, command, shift: parts.includes('shift') };
}

/**
 * Enter in a field. `insists` is set for Control+Enter and `submit`, which send even where Enter alone makes a new line.
 */
function fieldEnterRisks(
  field: ControlFacts,
  button: ControlFacts | undefined,
  insists: boolean,
  reader: Reader,
): Risk[] {
  const { form, multiline, name, hints = [] } = field;
  const label = lettersOf(reader.read(spellOut([name, ...hints].join(' '))));
  const isBody = LEXICON.body.test(label);
  // Chat boxes are multiline and send on Enter. A mail's body, or one field of a real form, does not.
  const inRealForm = form !== undefined && (form.method === 'post' || form.fields.length > 1);
  if (multiline && !insists && (isBody || inRealForm)) return [];

  const triggered = button ? activationRisks(button, reader) : form ? formRisks(form, reader) : [];
  if (field.search) return triggered.filter((kind) => kind !== 'send');
  if (triggered.length > 0) return triggered;
  const isComposer = LEXICON.message.test(label) || commandsIn(label).includes('send') || (isBody && insists);
  const savesForm = inRealForm && button !== undefined && !multiline;
  return isComposer && !savesForm ? ['send'] : [];
}

function enterRisks({ control, triggers }: StepFacts, insists: boolean, reader: Reader): Risk[] {
  if (control?.terminal) return ['terminal'];
  if (control?.editable) return fieldEnterRisks(control, triggers, insists, reader);
  return [control, triggers].flatMap((pressed) => (pressed ? activationRisks(pressed, reader) : []));
}

export function typingRisks(step: StepFacts, reader: Reader): Risk[] {
  const risks = step.submit ? enterRisks(step, true, reader) : [];
  if (step.control?.secret) risks.push('secret');
  if (step.control?.terminal && /[\r\n]/.test(step.text ?? '')) risks.push('terminal');
  return risks;
}

export function keyRisks(step: StepFacts, reader: Reader): Risk[] {
  const { control } = step;
  const { key, command, shift } = chordOf(step.key ?? '');
  if (control?.terminal) return ENTER.has(key) || (command && ACCEPT_LINE.test(key)) ? ['terminal'] : [];
  if (ENTER.has(key)) return shift && !command && control?.multiline ? [] : enterRisks(step, command, reader);
  if (control?.secret) return !command && (PRINTABLE.test(key) || SPACE.has(key)) ? ['secret'] : [];
  if (control?.editable) return [];
  if (ERASE.has(key)) return ['delete'];
  return SPACE.has(key) ? enterRisks(step, false, reader) : [];
}
