import { refusal } from './errors.ts';
import { quote } from './quote.ts';
import type { Chord, Modifiers } from './types.ts';

export const IS_MAC = /Mac/.test(navigator.platform);

/** Legacy key codes, which many widgets still read. */
const NAMED: Record<string, number> = {
  ...{ Backspace: 8, Tab: 9, Enter: 13, Shift: 16, Control: 17, Alt: 18, Pause: 19, CapsLock: 20, Escape: 27 },
  ...{ PageUp: 33, PageDown: 34, End: 35, Home: 36, ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40 },
  ...{ Insert: 45, Delete: 46, Meta: 91, ContextMenu: 93 },
  ...Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`F${index + 1}`, 112 + index])),
};
const ALIASES: Record<string, string> = {
  ...{ ctrl: 'Control', cmd: 'Meta', command: 'Meta', win: 'Meta', super: 'Meta', option: 'Alt' },
  ...{ mod: IS_MAC ? 'Meta' : 'Control', controlormeta: IS_MAC ? 'Meta' : 'Control' },
  ...{ esc: 'Escape', return: 'Enter', del: 'Delete', space: ' ', spacebar: ' ', plus: '+', '\n': 'Enter' },
  ...{ up: 'ArrowUp', down: 'ArrowDown', left: 'ArrowLeft', right: 'ArrowRight', '\r': 'Enter', '\t': 'Tab' },
};
const NAMES = new Map([
  ...Object.keys(NAMED).map((key) => [key.toLowerCase(), key] as const),
  ...Object.entries(ALIASES),
]);

/** A US keyboard: what a key types without and with Shift, its code and its key code. */
const LAYOUT: [plain: string, shifted: string, code: string, keyCode: number][] = [
  ...[...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'].map((key) => row(key.toLowerCase() + key, `Key${key}`, key.charCodeAt(0))),
  ...[...')!@#$%^&*('].map((shifted, digit) => row(digit + shifted, `Digit${digit}`, 48 + digit)),
  ...[row('  ', 'Space', 32), row(';:', 'Semicolon', 186), row('=+', 'Equal', 187), row(',<', 'Comma', 188)],
  ...[row('-_', 'Minus', 189), row('.>', 'Period', 190), row('/?', 'Slash', 191), row('`~', 'Backquote', 192)],
  ...[row('[{', 'BracketLeft', 219), row('\\|', 'Backslash', 220), row(']}', 'BracketRight', 221)],
  row('\'"', 'Quote', 222),
];

function row(keys: string, code: string, keyCode: number): [string, string, string, number] {
  return [keys.charAt(0), keys.charAt(1), code, keyCode];
}

export const MODIFIER_FLAGS = { Control: 'ctrlKey', Alt: 'altKey', Shift: 'shiftKey', Meta: 'metaKey' } as const;

export function modifiersOf(names: readonly string[] = []): Modifiers {
  const held = (name: string): boolean => names.includes(name);
  return { altKey: held('Alt'), ctrlKey: held('Control'), metaKey: held('Meta'), shiftKey: held('Shift') };
}

export function heldIn(modifiers: Modifiers): string[] {
  return Object.entries(MODIFIER_FLAGS).flatMap(([name, flag]) => (modifiers[flag] ? [name] : []));
}

/** `key` is a named key or one character. */
export function chordOf(key: string, modifiers: Modifiers = modifiersOf()): Chord {
  const keyCode = NAMED[key];
  if (keyCode) return { ...modifiers, key, code: key in MODIFIER_FLAGS ? `${key}Left` : key, keyCode };
  const [plain = key, shifted = key, code = '', layoutCode = 0] = LAYOUT.find(([a, b]) => a === key || b === key) ?? [];
  const shortcut = modifiers.ctrlKey || modifiers.metaKey || modifiers.altKey;
  // "Control+A" means the A key, not a capital.
  const shiftKey = modifiers.shiftKey || (key !== plain && !(shortcut && code.startsWith('Key')));
  const typed = shiftKey ? shifted : plain;
  return { ...modifiers, shiftKey, key: typed, code, keyCode: layoutCode, text: shortcut ? undefined : typed };
}

export function parseChord(text: string): Chord {
  const parts = text.split(/(?<!^|\+)\+/).map((part) => {
    const name = part.trim() || part;
    return NAMES.get(name.toLowerCase()) ?? LAYOUT.find(([, , code]) => code === name)?.[0] ?? name;
  });
  const key = parts.pop() ?? '';
  const unknown = parts.find((part) => !Object.hasOwn(MODIFIER_FLAGS, part));
  if (unknown !== undefined || !(Object.hasOwn(NAMED, key) || [...key].length === 1)) {
    throw refusal(
      'INVALID_ARGUMENT',
      `Argument "key": ${quote(unknown ?? key)} is not a ${unknown === undefined ? 'key' : 'modifier'}.`,
      'Name one key, such as Enter, ArrowDown, a or Control+Shift+K. To enter text, use type.',
    );
  }
  const chord = chordOf(key, modifiersOf(parts));
  const pastes = chord.key === 'Insert' ? chord.shiftKey : chord.code === 'KeyV' && (chord.ctrlKey || chord.metaKey);
  if (pastes) throw refusal('NOT_ALLOWED', "Pasting would give the page the user's clipboard.", 'Use type instead.');
  return chord;
}

/** Modifiers first, as the gate expects it. */
export function spell(chord: Chord): string {
  return [...heldIn(chord), chord.key === ' ' ? 'Space' : chord.key].join('+');
}

/** Whether the platform's own modifier for shortcuts is held. */
export function hasMod(chord: Modifiers): boolean {
  return IS_MAC ? chord.metaKey : chord.ctrlKey;
}
