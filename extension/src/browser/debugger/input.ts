import type { Protocol } from 'devtools-protocol';
import { onDebuggerEvent } from './events.ts';
import type { DebugSession } from './session.ts';

/** In the CSS pixels of the top document's viewport, from which Chrome finds its way into frames. */
export interface Point {
  x: number;
  y: number;
}

export type Modifier = 'Alt' | 'Control' | 'Meta' | 'Shift';

export interface Click {
  button?: 'left' | 'right' | 'middle';
  count?: number;
  modifiers?: Modifier[];
}

export interface Key {
  key: string;
  code: string;
  keyCode: number;
  text?: string;
  modifiers?: Modifier[];
}

const MODIFIERS: Record<Modifier, { bit: number; keyCode: number }> = {
  Alt: { bit: 1, keyCode: 18 },
  Control: { bit: 2, keyCode: 17 },
  Meta: { bit: 4, keyCode: 91 },
  Shift: { bit: 8, keyCode: 16 },
};
const BUTTON_BITS = { left: 1, right: 2, middle: 4 };
/** Drag libraries start after a few pixels, and follow the moves after that. */
const DRAG_STEPS = 6;
/** On macOS the system turns these chords into edits, and it never sees the debugger's keys. */
const MAC_COMMANDS: Record<string, string> = {
  'Meta+KeyA': 'selectAll',
  'Meta+KeyZ': 'undo',
  'Meta+Shift+KeyZ': 'redo',
  'Meta+ArrowLeft': 'moveToBeginningOfLine',
  'Meta+ArrowRight': 'moveToEndOfLine',
  'Meta+ArrowUp': 'moveToBeginningOfDocument',
  'Meta+ArrowDown': 'moveToEndOfDocument',
  'Meta+Backspace': 'deleteToBeginningOfLine',
};

const nativeDrags = new WeakMap<DebugSession, Protocol.Input.DragData>();
onDebuggerEvent('Input.dragIntercepted', ({ data }, session) => nativeDrags.set(session, data));

const bitsOf = (modifiers: Modifier[]): number => modifiers.reduce((bits, name) => bits | MODIFIERS[name].bit, 0);

/** Sends input that the page sees as the user's. */
export class DebuggerInput {
  constructor(private readonly session: DebugSession) {}

  async move({ x, y }: Point): Promise<void> {
    await this.mouse({ type: 'mouseMoved', x, y });
  }

  /** Raises the window if the tab is its active one. */
  async click({ x, y }: Point, { button = 'left', count = 1, modifiers = [] }: Click): Promise<void> {
    const at = { x, y, modifiers: bitsOf(modifiers) };
    // A move that is awaited by itself waits for the next frame.
    const sent = [this.mouse({ type: 'mouseMoved', ...at })];
    for (let clickCount = 1; clickCount <= count; clickCount++) {
      sent.push(this.mouse({ type: 'mousePressed', ...at, button, buttons: BUTTON_BITS[button], clickCount }));
      sent.push(this.mouse({ type: 'mouseReleased', ...at, button, buttons: 0, clickCount }));
    }
    await Promise.all(sent);
  }

  async wheel({ x, y }: Point, deltaX: number, deltaY: number): Promise<void> {
    await Promise.all([this.move({ x, y }), this.mouse({ type: 'mouseWheel', x, y, deltaX, deltaY })]);
  }

  /** Raises the window like `click`. */
  async drag(from: Point, to: Point): Promise<void> {
    const { session } = this;
    const end = { x: to.x, y: to.y };
    const held = { button: 'left', buttons: 1 } as const;
    nativeDrags.delete(session);
    // Otherwise an HTML drag goes to the system, which takes the user's pointer.
    await session.send('Input.setInterceptDrags', { enabled: true });
    try {
      await Promise.all([
        this.move(from),
        this.mouse({ type: 'mousePressed', x: from.x, y: from.y, ...held, clickCount: 1 }),
      ]);
      for (let step = 1; step <= DRAG_STEPS && !nativeDrags.has(session); step++) {
        const along = (axis: keyof Point): number => from[axis] + ((to[axis] - from[axis]) * step) / DRAG_STEPS;
        await this.mouse({ type: 'mouseMoved', x: along('x'), y: along('y'), ...held });
      }
      const data = nativeDrags.get(session);
      if (!data) return;
      for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
        await session.send('Input.dispatchDragEvent', { type, ...end, data });
      }
    } finally {
      await Promise.all([
        this.mouse({ type: 'mouseReleased', ...end, button: 'left', buttons: 0, clickCount: 1 }),
        session.send('Input.setInterceptDrags', { enabled: false }),
      ]);
    }
  }

  async insertText(text: string): Promise<void> {
    await this.session.send('Input.insertText', { text });
  }

  async press({ key, code, keyCode, text, modifiers = [] }: Key): Promise<void> {
    const modifierKey = (name: Modifier, held: Modifier[]): object => {
      return {
        key: name,
        code: `${name}Left`,
        windowsVirtualKeyCode: MODIFIERS[name].keyCode,
        location: 1,
        modifiers: bitsOf(held),
      };
    };
    const main = { key, code, windowsVirtualKeyCode: keyCode, modifiers: bitsOf(modifiers) };
    const command = navigator.platform.startsWith('Mac') && MAC_COMMANDS[[...modifiers, code].join('+')];
    const events: Protocol.Input.DispatchKeyEventRequest[] = [
      ...modifiers.map((name, index) => ({
        type: 'rawKeyDown' as const,
        ...modifierKey(name, modifiers.slice(0, index + 1)),
      })),
      { type: text ? 'keyDown' : 'rawKeyDown', ...main, text, commands: command ? [command] : [] },
      { type: 'keyUp', ...main },
      ...modifiers
        .map((name, index) => ({ type: 'keyUp' as const, ...modifierKey(name, modifiers.slice(0, index)) }))
        .reverse(),
    ];
    await Promise.all(events.map((event) => this.session.send('Input.dispatchKeyEvent', event)));
  }

  /** While it is on, a page that asks for the system's file chooser is told that it was cancelled. */
  async holdFileChooser(enabled: boolean): Promise<void> {
    const params = { enabled, cancel: true };
    const own = this.session.send('Page.setInterceptFileChooserDialog', params);
    // A frame that is busy or gone must not hold up the input.
    for (const sessionId of this.session.children.keys()) {
      this.session.send('Page.setInterceptFileChooserDialog', params, { sessionId }).catch(() => {});
    }
    await own;
  }

  private mouse(event: Protocol.Input.DispatchMouseEventRequest): Promise<unknown> {
    return this.session.send('Input.dispatchMouseEvent', event);
  }
}
