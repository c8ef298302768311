import type { ChatNotice, ChatParams, ChatRequestName, ChatResult } from '../../../../protocol/chat.ts';
import type {
  Agent,
  AuditEvent,
  CallParams,
  CallResult,
  FileStatResult,
  SharesSummary,
  Control as WireControl,
} from '../../../../protocol/generated/types.ts';

/** What the link gives the gate along with one call. */
export interface CallChannel {
  /** Aborts when the client cancels or the link drops. */
  signal: AbortSignal;
  progress(message: string): void;
  /** Whether the host reads files at all. */
  hasFiles: boolean;
  /** These two throw FILE_FAILED. */
  statFile(path: string): Promise<FileStatResult>;
  /** Resolves with base64. */
  readFile(path: string, offset: number, length: number): Promise<string>;
}

/** A file that a tool made. The host chooses its folder, and never replaces another. */
export interface OutputFile {
  /** Any text, such as the site. Its letters and digits become part of the file's name. */
  label: string;
  type: 'har' | 'json' | 'mp4' | 'pdf';
  data: Blob;
}

export type { SharesSummary };

/** All that another browser can change here, apart from stopping. None of it creates or raises a grant. */
export type Control = Exclude<WireControl, { action: 'stop' }>;

/** What the rest of the worker does for the link. */
export interface LinkServices {
  tools: string[];
  /** Never rejects. */
  call(params: CallParams, channel: CallChannel): Promise<CallResult>;
  /** The tabs that an agent can see, for the hub to choose among browsers when a call names no tab. */
  visibleTabs(agent: Agent): Promise<{ tabId: string; line: string }[]>;
  summarize(): Promise<SharesSummary>;
  /** `tabId` left out means Share Everything. */
  control(control: Control): Promise<void>;
  /** The user stopped this browser, here or from another one. */
  stopped(): Promise<void>;
}

export type LinkStatus =
  | { state: 'stopped' }
  | { state: 'connecting' }
  | { state: 'connected'; endpoint: string; token: string; notices?: string[] }
  | { state: 'broken'; cause: string; fix: string };

export interface OtherBrowser {
  instanceId: string;
  label: string;
  /** Left out when the browser did not answer. */
  shares?: SharesSummary;
}

export interface Link {
  /** Changes, before any call, if a connected browser has the same one, as a copied profile does. */
  readonly instanceId: string;
  readonly label: string;
  readonly status: LinkStatus;
  /** Every agent that holds a token. */
  readonly agents: Agent[];
  /** Fires when one of the four above changes. */
  onChange(listener: () => void): void;
  start(): Promise<void>;
  stop(): Promise<void>;
  /** These two resolve with the labels of the browsers that did not answer. `instanceId` left out means all others. */
  stopAll(): Promise<string[]>;
  controlOthers(control: Control, instanceId?: string): Promise<string[]>;
  restartHub(): Promise<void>;
  setLabel(label: string): Promise<void>;
  otherBrowsers(): Promise<OtherBrowser[]>;
  /** Resolves with the file's path, or throws FILE_FAILED. */
  saveFile(file: OutputFile): Promise<string>;
  audit(event: AuditEvent): void;
  /** Asks the chat process, which the first request starts. Rejects with a WireError, or with NoAnswer. */
  chat<Name extends ChatRequestName>(name: Name, params: ChatParams<Name>): Promise<ChatResult<Name>>;
  onChatNotice(listener: (notice: ChatNotice) => void): void;
}
