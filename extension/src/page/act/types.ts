import type { Step } from '../../../../protocol/generated/types.ts';
import type { StepFacts } from '../../consent/step.ts';
import type { DialogAnswer } from '../../page-main/action/channel.ts';

export type { DialogAnswer };

/** In the CSS pixels of a document's viewport. */
export interface Point {
  x: number;
  y: number;
}

export interface Modifiers {
  altKey: boolean;
  ctrlKey: boolean;
  metaKey: boolean;
  shiftKey: boolean;
}

export interface Chord extends Modifiers {
  key: string;
  code: string;
  keyCode: number;
  /** What the chord types, if anything. */
  text?: string;
}

/** With none of these: the focused element, or for a scroll the page. */
export type Target = Pick<Step, 'ref' | 'selector' | 'role' | 'name'> & { point?: Point };

export interface Resolved {
  ref: string;
  /** Set when the agent named a point. */
  point?: Point;
}

export interface Question {
  step: Step;
  target: Target;
}

export interface Described extends Resolved {
  facts: StepFacts;
  chord?: Chord;
  /** The target is a frame, and the step belongs inside it. `point` is then in the frame's own viewport. */
  entersFrame?: boolean;
  /** A `select` step met a list that is not a select element. */
  customList?: boolean;
  /** Of the document, which an about:blank address does not show. */
  origin?: string;
  /** The document has frames. */
  framed?: boolean;
  /** The hooks in the page's own world are installed. */
  hooked: boolean;
}

/** What a document needs to know to watch one call. */
export interface Watch {
  callId: string;
  answer: DialogAnswer;
  /** Whether to keep what the page looked like, for the report. */
  compare: boolean;
  /** The step uses real input and may take the user's focus, so the page may open windows itself. */
  mayRaise?: boolean;
}

export interface Performance extends Resolved {
  step: Step;
  /** What the gate was told. */
  facts: StepFacts;
  /** What to type in place of the step's text, which names a stored secret. */
  secret?: string;
  /** Where a drag ends. */
  to?: Resolved;
  /** In place of `to`, for a drag that ends in another frame: that point, measured from this viewport's corner. */
  beyond?: Point;
  /** The next step, if it follows at once in this document. Describing it in the reply saves a request. */
  next?: Question;
  watch: Watch;
}

export interface Dialog {
  kind: string;
  message: string;
  accepted: boolean;
}

/** What happened since the last reply. */
export interface Happenings {
  dialogs: Dialog[];
  /** Addresses that the page tried to open in a new tab. */
  popups: string[];
  /** The file input whose chooser the page tried to open. */
  chooser?: string;
  /** The document began to go elsewhere. */
  leaving: boolean;
}

export interface Performed extends Happenings {
  /** Missing if its target cannot be found. */
  next?: Described;
  /** For the agent. Page text in it is quoted. */
  note?: string;
  /** Typing changed what Enter would do, so Enter was not pressed and has to be judged afresh. */
  unsent?: boolean;
}

export interface Activity extends Happenings {
  /** Since the step, or the last change to the DOM after it. */
  quietMs: number;
  changed: boolean;
  animating: boolean;
  /** The page has yet to draw a frame, or keeps the thread busy. */
  rendering: boolean;
  /** How long the step's next timer has to go. */
  nextTimerMs?: number;
  /** The page shows that more is to come: a spinner, "Saving…", a button that it just disabled. */
  promises: boolean;
  /** The step's calls of `fetch` and XMLHttpRequest are not all answered. */
  requesting: boolean;
  /** An interval that the step started is running. */
  repeats: boolean;
  readyState: DocumentReadyState;
}

export interface Finished extends Happenings {
  /** Outline lines: page text, not yet marked as untrusted. */
  changes: string;
  /** Set when the last step moved the caret or the selection: the selected text, if any. */
  selected?: string;
  /** A field that took its text, and that the page has since emptied or set back. */
  lost?: string;
  /** A spinner or skeleton is in view. */
  loading: boolean;
  /** The HTTP status of the document. */
  status: number;
}
