import type { Reply } from '../meter.ts';

export type Step =
  | { action: 'type'; ref: string; text: string; submit?: boolean }
  | { action: 'select'; ref: string; text: string }
  | { action: 'check' | 'click'; ref: string };

/** How one product does each thing, in the cheapest way that its tools allow. A product leaves out what it cannot do. */
export interface Driver {
  /** Matches a ref in a line of this product's outline, as its first group. */
  ref: RegExp;
  /** With `look`, here and below, it asks for the page in the same call if it can. */
  navigate(url: string, look?: boolean): Promise<string>;
  /** Opens a second tab and goes on in it. */
  openTab(url: string, look?: boolean): Promise<string>;
  /** Closes that tab and goes on in the first. */
  closeTab(): Promise<unknown>;
  outline(): Promise<string>;
  controls?(): Promise<string>;
  pageText(): Promise<string>;
  search(text: string): Promise<string>;
  /** Returns as soon as the input is sent. */
  clickAtOnce?(ref: string): Promise<unknown>;
  /** Waits for what the click set off. */
  clickAndSettle?(ref: string): Promise<unknown>;
  /** With real input, and without settling. */
  clickTrusted?(ref: string): Promise<unknown>;
  /** Takes the steps in as few calls as it can. */
  act(steps: Step[], look?: boolean): Promise<string>;
  listTabs(): Promise<string>;
  evaluate(expression: string): Promise<string>;
  screenshot(): Promise<Reply>;
}

export function refsOf({ ref }: Driver, outline: string, name: RegExp): string[] {
  return outline.split('\n').flatMap((line) => (name.test(line) && ref.exec(line)?.[1]) || []);
}

export function refOf(driver: Driver, outline: string, name: RegExp): string {
  const [ref] = refsOf(driver, outline, name);
  if (!ref) throw new Error(`No ref for ${name} in:\n${outline.slice(0, 2000)}`);
  return ref;
}

/** For a product with no search tool, a script is far cheaper than reading the page. */
export function searchScript(text: string): string {
  return `document.body.innerText.split('\\n').filter(l=>l.includes(${JSON.stringify(text)}))`;
}
