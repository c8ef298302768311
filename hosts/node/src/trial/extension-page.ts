import { writeFile } from 'node:fs/promises';
import type { Protocol } from 'devtools-protocol';
import { TargetGone } from './cdp.ts';
import type { Script, Session } from './session.ts';
import { until } from './until.ts';

const CONTROL_ROLES = new Set([
  'button',
  'checkbox',
  'combobox',
  'DisclosureTriangle',
  'link',
  'menuitem',
  'radio',
  'searchbox',
  'switch',
  'tab',
  'textbox',
]);

/** Gives the control's centre once it stands still with nothing over it. */
const FIND_CENTRE = `async function () {
  const centre = async () => {
    await new Promise(requestAnimationFrame);
    const { x, y, width, height } = this.getBoundingClientRect();
    return { x: x + width / 2, y: y + height / 2 };
  };
  this.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  const [before, now] = [await centre(), await centre()];
  const top = document.elementFromPoint(now.x, now.y);
  const reached = [this, ...(this.labels ?? [])].some((element) => element.contains(top));
  return reached && before.x === now.x && before.y === now.y ? now : undefined;
}`;

/** One of the extension's own pages, worked as a person would: by the names of its controls. */
export class ExtensionPage {
  constructor(readonly session: Session) {}

  evaluate<T = unknown>(script: Script, ...args: unknown[]): Promise<T> {
    return this.session.evaluate(script, ...args);
  }

  text(): Promise<string> {
    return this.evaluate('document.body.innerText');
  }

  /** Whether an enabled control of that name is there now. */
  async has(name: string | RegExp): Promise<boolean> {
    return (await this.findControl(name)) !== undefined;
  }

  /** Waits for the first enabled control of that name, and clicks it with the mouse. */
  async press(name: string | RegExp, isNeedless?: () => Promise<boolean>): Promise<void> {
    const point = await until(async () => (await isNeedless?.()) || this.locate(name), {
      what: `the control ${name}`,
      fatal: TargetGone,
    });
    if (point === true) return;
    const click = { ...point, button: 'left', clickCount: 1 } as const;
    await this.session.send('Input.dispatchMouseEvent', { type: 'mousePressed', ...click });
    await this.session.send('Input.dispatchMouseEvent', { type: 'mouseReleased', ...click }).catch(ignoreClosing);
  }

  /** Replaces the text of the field of that name. */
  async fill(name: string | RegExp, text: string): Promise<void> {
    await this.press(name);
    await this.evaluate('document.activeElement.select()');
    await this.session.send('Input.insertText', { text });
  }

  async key(key: keyof typeof KEYS, { shift = false } = {}): Promise<void> {
    const event = { key, modifiers: shift ? 8 : 0, ...KEYS[key] };
    await this.session.send('Input.dispatchKeyEvent', { type: 'keyDown', ...event }).catch(ignoreClosing);
    await this.session.send('Input.dispatchKeyEvent', { type: 'keyUp', ...event }).catch(ignoreClosing);
  }

  async colorScheme(value: 'light' | 'dark'): Promise<void> {
    await this.session.send('Emulation.setEmulatedMedia', { features: [{ name: 'prefers-color-scheme', value }] });
  }

  async screenshot(file: string, { fullPage = false } = {}): Promise<void> {
    const { cssContentSize } = await this.session.send('Page.getLayoutMetrics');
    const whole = fullPage ? { captureBeyondViewport: true, clip: { ...cssContentSize, scale: 1 } } : {};
    const { data } = await this.session.send('Page.captureScreenshot', whole);
    await writeFile(file, data, 'base64');
  }

  async close(): Promise<void> {
    const { cdp, targetId } = this.session;
    await cdp.send('Target.closeTarget', { targetId }).catch(() => {});
    await until(async () => (await cdp.send('Target.getTargets')).targetInfos.every((t) => t.targetId !== targetId), {
      what: 'the page to close',
    });
  }

  private async findControl(name: string | RegExp): Promise<Protocol.Accessibility.AXNode | undefined> {
    const { nodes } = await this.session.send('Accessibility.getFullAXTree');
    return nodes.find((node) => {
      const label = String(node.name?.value ?? '').trim();
      const disabled = node.properties?.some((property) => property.name === 'disabled' && property.value.value);
      const named = typeof name === 'string' ? label === name : name.test(label);
      return named && !disabled && CONTROL_ROLES.has(node.role?.value);
    });
  }

  private async locate(name: string | RegExp): Promise<{ x: number; y: number } | undefined> {
    const backendNodeId = (await this.findControl(name))?.backendDOMNodeId;
    if (!backendNodeId) throw new Error(`The page shows:\n${await this.text()}`);
    const { object } = await this.session.send('DOM.resolveNode', { backendNodeId });
    const { result } = await this.session.send('Runtime.callFunctionOn', {
      objectId: object.objectId,
      functionDeclaration: FIND_CENTRE,
      awaitPromise: true,
      returnByValue: true,
    });
    return result.value;
  }
}

const KEYS = {
  Tab: { windowsVirtualKeyCode: 9 },
  Enter: { windowsVirtualKeyCode: 13, text: '\r' },
  Escape: { windowsVirtualKeyCode: 27 },
  Space: { windowsVirtualKeyCode: 32, key: ' ', text: ' ' },
  ArrowLeft: { windowsVirtualKeyCode: 37 },
  ArrowUp: { windowsVirtualKeyCode: 38 },
  ArrowRight: { windowsVirtualKeyCode: 39 },
  ArrowDown: { windowsVirtualKeyCode: 40 },
};

/** A control may close its page before the input is acknowledged. */
function ignoreClosing(error: unknown): void {
  if (!(error instanceof TargetGone)) throw error;
}
