import type { Step } from '../../../protocol/generated/types.ts';

export interface FieldFacts {
  ref: string;
  label: string;
  value: string;
  secret: boolean;
}

export interface FormFacts {
  /** The absolute URL that the form is sent to. */
  action: string;
  method: 'get' | 'post' | 'dialog';
  /** The form has the role search, lies in one, or its only text field is a search field. */
  search: boolean;
  /** What the form would send. A secret field's value is `(filled)` or `(empty)`. */
  fields: FieldFacts[];
}

/** What the page says of one control, taken from the control itself and never from the row or text round it. */
export interface ControlFacts {
  ref: string;
  role: string;
  /** The accessible name. */
  name: string;
  /** Other words that the control carries: visible text that differs from the name, title, and for an icon its id, test id and classes. */
  hints?: string[];
  /** A link's absolute URL. */
  href?: string;
  editable?: boolean;
  secret?: boolean;
  /** The input of a terminal emulator. */
  terminal?: boolean;
  /** A search box, by role, type or the form that it is in. */
  search?: boolean;
  /** Enter makes a new line here. */
  multiline?: boolean;
  /** What an editable control holds now, unless it is secret. */
  value?: string;
  /** Activating the control sends its form. */
  submits?: boolean;
  form?: FormFacts;
  /** The name of the dialog that holds the control, which tells what a bare "OK" confirms. */
  dialog?: string;
}

export interface FileFacts {
  path: string;
  size: number;
  modified: number;
  /** Why it cannot be uploaded. `path` is then as the agent gave it. */
  problem?: string;
}

type DevAction =
  | `${'read' | 'set' | 'remove' | 'clear'}_${'cookies' | 'storage'}`
  | 'replace_cookies'
  | 'read_bodies'
  | 'emulate'
  | 'save_preset'
  | 'delete_preset'
  | 'page_tool';

/** One step as the gate judges it and a card shows it. An approval is bound to all of it. */
export interface StepFacts extends Pick<Step, 'count' | 'button' | 'modifiers' | 'checked' | 'clear'> {
  action: Step['action'] | 'script' | 'close' | 'read_body' | DevAction;
  /** The target as the agent named it, for a step whose control cannot be resolved yet. */
  target?: string;
  control?: ControlFacts;
  /** The button that Enter, or `submit`, would trigger from the control; for a drag, the drop target. */
  triggers?: ControlFacts;
  /** The exact text to type, option to select, code to run or history move. */
  text?: string;
  /** For `press`, the chord with its modifiers first, such as Control+Enter. */
  key?: string;
  /** `type` ends with Enter. */
  submit?: boolean;
  /** Where the step is known to lead: an address to navigate to, a link's or a form's. */
  destination?: string;
  /** The step will accept a dialog. */
  acceptsDialog?: boolean;
  files?: FileFacts[];
  /** The domains whose other sites get the step's cookies too. */
  cookieDomains?: string[];
  /** What the page says that its tool does. */
  description?: string;
  /** Text in the editors round the control that no form accounts for. Read only for a step that asks. */
  drafts?: FieldFacts[];
}
