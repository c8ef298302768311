import type { ChatParams, ChatRequestName } from '../../../protocol/chat.ts';
import type { Agent, AuditEvent } from '../../../protocol/generated/types.ts';
import type { Answer, Card } from '../consent/cards.ts';
import type { ChromeTabId, Consent } from '../consent/state.ts';
import type { UserChange } from '../consent/user-changes.ts';
import type { Preset, PresetChange } from '../saved/presets.ts';
import type { SecretChange, SecretEntry } from '../saved/secrets.ts';
import type { Schedule, ScheduleChange } from '../schedules/schedule.ts';
// biome-ignore lint/style/noRestrictedImports: this file is the one place where the UI meets the worker.
import type { Control, LinkStatus, OtherBrowser } from '../worker/link/contract.ts';

export type { Control, LinkStatus, OtherBrowser };

/** What an agent has going in a tab, which the user can end. */
export interface Ongoing {
  id: string;
  kind: 'recording' | 'guide' | 'pick';
  agent: string;
  tab: ChromeTabId;
  /** It began in a tab that the user could not see. */
  isUnseen?: boolean;
}

/** All that a screen draws from. The worker sends it whole when a page connects, and after each change. */
export interface View {
  status: LinkStatus;
  label: string;
  agents: Agent[];
  consent: Consent;
  cards: Card[];
  ongoing: Ongoing[];
  schedules: Schedule[];
  /** Tabs that turned up in the shared group in a way that may or may not have been the user's drag. */
  offers: ChromeTabId[];
}

/** What changes with every call, and so travels apart from the view. */
export interface Activity {
  events: AuditEvent[];
}

export interface Saved {
  secrets: SecretEntry[];
  presets: readonly Preset[];
}

export type SavedChange = SecretChange | PresetChange;

/** The names of the ports that a page opens with `chrome.runtime.connect`, and what arrives on each. */
export interface Feeds {
  'ui/view': View;
  'ui/activity': Activity;
  'ui/saved': Saved;
  'ui/busy': ChromeTabId[];
}

/** A page sends one with `chrome.runtime.sendMessage({ command })`, and gets a `Reply`. */
export type Command =
  | { type: 'view' }
  | { type: 'handle'; tab: ChromeTabId }
  | { type: 'change'; change: UserChange }
  | { type: 'answer'; card: string; answer: Answer }
  | { type: 'schedule'; change: ScheduleChange }
  | { type: 'end_ongoing'; id: string; keep: boolean }
  | { type: 'dismiss_offer'; tab: ChromeTabId }
  | { type: 'chat'; name: ChatRequestName; params: ChatParams<ChatRequestName> }
  | { type: 'saved'; change: SavedChange }
  | { type: 'start' }
  | { type: 'stop' }
  | { type: 'restart_hub' }
  | { type: 'set_label'; label: string }
  | { type: 'other_browsers' }
  | { type: 'stop_all' }
  | { type: 'revoke_everywhere' }
  | { type: 'silence_everywhere'; silent: boolean }
  | { type: 'control_other'; instanceId: string; control: Control };

export interface Reply {
  error?: string;
  /** For `chat`: the chat process's answer. */
  result?: object;
  /** For `view`. */
  view?: View;
  /** For `handle`: the id by which agents know the tab. */
  handle?: string;
  /** For `other_browsers`. */
  browsers?: OtherBrowser[];
  /** For a command that reaches other browsers: the labels of those that did not answer. */
  unanswered?: string[];
}

/** The port on which a panel hears the chat process's notices. */
export const CHAT_PORT = 'ui/chat';

export type Screen = 'popup' | 'settings' | 'activity' | 'welcome' | 'help';

export function urlOf(screen: Screen): string {
  return chrome.runtime.getURL(`dist/ui/${screen}.html`);
}
