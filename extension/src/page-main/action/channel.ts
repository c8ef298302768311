import { lendRealm } from '../realm.ts';

/** The page's own world and the isolated one talk through DOM events, which are synchronous. */
export const COMMAND_EVENT = 'tabduct-action-command';
export const REPORT_EVENT = 'tabduct-action-report';
/** Fired at an element that captures the pointer. */
export const CAPTURE_EVENT = 'tabduct-action-capture';
/** Fired for `window.open`, with its `url` and `target`. If it is cancelled, no window opens. */
export const OPEN_EVENT = 'tabduct-action-open';
/** Fired after a scroll in a hidden tab. The hooks then ask of each element that the page observes whether it is in view. */
export const REVEAL_EVENT = 'tabduct-action-reveal';
/** Cancelled for yes. */
export const IN_VIEW_QUESTION = 'tabduct-action-in-view';
/** Fired before a dialog that no step answers, with its `type` and `message`, and after it with neither. */
export const DIALOG_NOTICE = 'tabduct-dialog';

export interface DialogAnswer {
  accept: boolean;
  /** What an accepted prompt returns. Left out, its default. */
  text?: string;
}

export type Command =
  | { do: 'ping' | 'release' }
  | { do: 'arm'; answer: DialogAnswer; looksOn: boolean }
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

export interface Pending {
  /** How long each timer that the step caused has to go. */
  timers: number[];
  requests: number;
  repeats: boolean;
}

/** The page can forge these, so they are checked like any page content. */
export type Report = DialogReport | Pending;

/** Returns whether the hooks are installed. */
export function command(detail: Command): boolean {
  const send = (): boolean => !dispatchEvent(new CustomEvent(COMMAND_EVENT, { detail, cancelable: true }));
  return send() || (lendRealm() && send());
}
