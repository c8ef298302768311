/** The page's own world and the isolated one talk through DOM events, which are synchronous. */
export const COMMAND_EVENT = 'tabduct-action-command';
export const REPORT_EVENT = 'tabduct-action-report';
/** Fired at an element that captures the pointer. */
export const CAPTURE_EVENT = 'tabduct-action-capture';

export interface DialogAnswer {
  accept: boolean;
  /** What an accepted prompt returns. Left out, its default. */
  text?: string;
}

export type Command =
  | { do: 'ping' | 'release' }
  | { do: 'arm'; answer: DialogAnswer; mayRaise: boolean }
  /** `caused`: timers that are set until the next tick follow from the step. */
  | { do: 'tick'; caused: boolean }
  | { do: 'follow'; url: string }
  /** Keeps the page's beforeunload handlers from opening Chrome's dialog. */
  | { do: 'leave' };

export interface DialogReport {
  dialog: string;
  message: string;
  accepted: boolean;
}

/** The page can forge these, so they are checked like any page content. */
export type Report = DialogReport | { popup: string } | { timers: number[]; requests: number; repeats: boolean };

export function report(detail: Report): void {
  dispatchEvent(new CustomEvent(REPORT_EVENT, { detail }));
}

/** Returns whether the hooks are installed. */
export function command(detail: Command): boolean {
  return !dispatchEvent(new CustomEvent(COMMAND_EVENT, { detail, cancelable: true }));
}
