import type { ToolArguments } from '../../../../protocol/generated/types.ts';
import type { Dialog, DialogAnswer, Happenings, Watch } from '../../page/act/types.ts';
import type { Call, Page, Permit, TabHandle } from '../../worker/handles.ts';

export type RunOptions = Pick<ToolArguments['act'], 'dialog' | 'trusted' | 'settle'>;
export type Rest = 'settled' | 'still-changing' | 'interrupted';

export const DISMISS: DialogAnswer = { accept: false };
const MAX_POPUPS = 3;

/** When each tab was last acted on, which tells `wait_for` the downloads that it is about. */
export const lastActedAt = new Map<string, number>();

/** What one call has done and seen so far. */
export class Run {
  readonly id = crypto.randomUUID();
  readonly navigation: ReturnType<TabHandle['watchNavigation']>;
  /** Downloads from before the first step are not the call's, such as the user's own during an approval. */
  startedAt: number;
  /** The documents that are watched for this call. */
  readonly pages = new Set<Page>();
  /** Those of `pages` that came to a frame during the call. */
  readonly newcomers = new Set<Page>();
  /** Every document that came to a frame and was looked at, readable or not. */
  readonly arrivals = new Set<string>();
  readonly done: { label: string; note?: string }[] = [];
  readonly dialogs: Dialog[] = [];
  readonly remarks = new Set<string>();
  /** The top document before the first step. */
  origin?: Page;
  /** A watched document was replaced, so a difference would say little. */
  replaced = false;
  /** The page stopped answering, and is asked nothing more. */
  silent = false;
  /** Of the last step. */
  permit?: Permit;
  answer = DISMISS;
  requestMark: number;
  /** When that mark was set. */
  markedAt = Date.now();
  /** When the page said that it was about to leave. */
  leavingAt = 0;
  /** Undefined while the last step has not been waited for. */
  rest?: Rest;
  usedRealInput = false;
  /** The last step's real input may take the user's focus. */
  mayRaise = false;
  private popupsOpened = 0;

  constructor(
    readonly tab: TabHandle,
    readonly call: Call,
    readonly options: RunOptions,
  ) {
    this.navigation = tab.watchNavigation();
    this.startedAt = tab.downloads.mark();
    this.requestMark = tab.requests.mark();
  }

  get watch(): Watch {
    const { id: callId, answer, mayRaise } = this;
    return { callId, answer, mayRaise, compare: this.options.settle !== false && !this.replaced };
  }

  beginStep(permit: Permit, answer: DialogAnswer): void {
    // What a step that was not waited for set off counts with the next one.
    if (this.rest || !this.permit) {
      this.requestMark = this.tab.requests.mark();
      this.markedAt = Date.now();
    }
    if (!this.permit) {
      this.startedAt = this.tab.downloads.mark();
      lastActedAt.set(this.tab.id, this.startedAt);
    }
    this.permit = permit;
    this.answer = answer;
    this.rest = undefined;
    this.mayRaise = false;
  }

  stepDone(label: string, note?: string): void {
    this.done.push({ label, note });
    this.call.stepDone(label);
  }

  enterDocument(): void {
    this.pages.clear();
    this.replaced = true;
    this.leavingAt = 0;
    // What the user approved for one document does not hold for the next.
    this.answer = DISMISS;
  }

  /** Returns whether the document was watched already. The gate hands out a new object for a frame each time. */
  addPage(page: Page): boolean {
    const known = [...this.pages].some(({ documentId }) => documentId === page.documentId);
    if (!known) this.pages.add(page);
    return known;
  }

  /** Watches a document that the step does not act in. */
  async lookOn(page: Page, watch: Watch = this.watch): Promise<void> {
    const isKnown = this.addPage(page);
    if ((await this.permit?.ask(page, 'lookOn', watch)) || isKnown) return;
    await this.permit?.installActionHooks(page);
    await this.permit?.ask(page, 'lookOn', watch);
  }

  async absorb({ dialogs, popups, leaving, chooser }: Happenings): Promise<void> {
    this.dialogs.push(...dialogs);
    if (chooser) this.remarks.add(`The page asked for a file. Give it with an upload step on ${chooser}.`);
    if (leaving) this.leavingAt = Date.now();
    for (const url of popups) {
      if (!/^https?:/.test(url)) {
        const way = this.usedRealInput ? "It needs the user's focus: use handoff." : 'Repeat with trusted: true.';
        this.remarks.add(`The page asked for a pop-up that only a real click can open. ${way}`);
      } else if (++this.popupsOpened > MAX_POPUPS || !(await this.permit?.openPopup(url))) {
        this.remarks.add('A pop-up was not opened: its site is blocked, or there were too many.');
      }
    }
  }
}
