import { chordOf, heldIn, modifiersOf } from './chords.ts';
import { fire, USER_EVENT } from './events.ts';
import { focusedElement } from './focus.ts';
import { keyDefault } from './key-defaults.ts';
import type { Chord } from './types.ts';

function keyTarget(): Element {
  return focusedElement() ?? document.body ?? document.documentElement;
}

export function fireKey(type: 'keydown' | 'keypress' | 'keyup', chord: Chord): Promise<boolean> {
  const charCode = type === 'keypress' ? (chord.text?.codePointAt(0) ?? chord.keyCode) : 0;
  const keyCode = charCode || chord.keyCode;
  return fire(keyTarget(), new KeyboardEvent(type, { ...USER_EVENT, ...chord, keyCode, which: keyCode, charCode }));
}

/** One key down and up, with what the browser would do in between. */
export async function strike(chord: Chord, byDefault: typeof keyDefault = keyDefault): Promise<void> {
  const target = keyTarget();
  const types = chord.text !== undefined || (chord.key === 'Enter' && !chord.metaKey && !chord.altKey);
  const allowed = (await fireKey('keydown', chord)) && (!types || (await fireKey('keypress', chord)));
  // A character goes to wherever `keydown` put the focus. Nothing else may: the gate judged this control.
  if (allowed) await byDefault(chord.text?.trim() ? keyTarget() : target, chord);
  await fireKey('keyup', chord);
}

/** The same, with the chord's modifiers going down before and up after. */
export async function press(chord: Chord): Promise<void> {
  const held = heldIn(chord).filter((name) => name !== chord.key);
  for (const [index, name] of held.entries()) {
    await fireKey('keydown', chordOf(name, modifiersOf(held.slice(0, index + 1))));
  }
  await strike(chord);
  for (const [index, name] of [...held.entries()].reverse()) {
    await fireKey('keyup', chordOf(name, modifiersOf(held.slice(0, index))));
  }
}
