import type { Agent, Content, ToolArguments, ToolName } from '../../../protocol/generated/types.ts';
import type { FileFacts, StepFacts } from '../consent/step.ts';
import type { PageReads, PageWrites } from '../page/methods.ts';
import type { actFacet, actPermitFacet } from './facets/act.ts';
import type { devFacet, devPermitFacet } from './facets/dev.ts';
import type { focusFacet, focusPermitFacet } from './facets/focus.ts';
import type { observeFacet, observePermitFacet } from './facets/observe.ts';
import type { readFacet } from './facets/read.ts';
import type { showFacet } from './facets/show.ts';
import type { TaskRequest } from './gate/delegation.ts';
import type { OutputFile } from './link/contract.ts';

type ParamsOf<Method> = Method extends (params: infer Params, ...rest: never[]) => unknown ? Params : never;
type ResultOf<Method> = Method extends (...args: never[]) => infer Result ? Awaited<Result> : never;

export interface AskOptions {
  /** How long the page may take. Default 18 s; a method that waits on purpose asks for more. */
  timeoutMs?: number;
  /** Stops this request alone, and rejects with the signal's reason. */
  signal?: AbortSignal;
}

export interface Call {
  readonly agent: Agent;
  /** Aborts with a ToolError on cancel, revoke, handoff and at the deadline. */
  readonly signal: AbortSignal;
  /** In milliseconds. It grows again when `commit` resumes the call. */
  timeLeft(): number;
  progress(message: string): void;
  /**
   * Records a finished step, in words that hold no page content ("click e12"). Any later error, also the gate's
   * own, lists these and has the outcome `partial`.
   */
  stepDone(label: string): void;
}

export interface TabInfo {
  url: string;
  title: string;
  loading: boolean;
  active: boolean;
  frozen: boolean;
  discarded: boolean;
}

export interface Frame {
  /** `top`, or `f<n>`. Names one document and is never reused. Refs in a frame start with it. */
  id: string;
  parentId?: string;
  documentId: string;
  /** Left out when the site filter blocks the frame, or Chrome closes it to extensions. Such a frame cannot be read. */
  url?: string;
}

/** One document. Once it is gone, `ask` throws NAVIGATED: it never reaches the next one. */
export interface Page {
  readonly frameId: string;
  /** As it was when the frame was looked up. */
  readonly url: string;
  readonly documentId: string;
  readonly gone: AbortSignal;
  ask<Name extends keyof PageReads>(
    method: Name,
    params: ParamsOf<PageReads[Name]>,
    options?: AskOptions,
  ): Promise<ResultOf<PageReads[Name]>>;
}

export interface DescribedStep {
  facts: StepFacts;
  /** The document that holds the step's control. */
  page?: Page;
}

export interface StepRequest {
  /** Runs again after an approval, and the step is void if it then says something else. */
  describe(): Promise<DescribedStep> | DescribedStep;
  /** The step's place in its batch. */
  index?: number;
  /** The batch's later steps, as far as they can be resolved now. Runs only when a card is shown. */
  upcoming?(): Promise<DescribedStep[]>;
}

export interface PermitCore {
  ask<Name extends keyof PageWrites>(
    page: Page,
    method: Name,
    params: ParamsOf<PageWrites[Name]>,
    options?: AskOptions,
  ): Promise<ResultOf<PageWrites[Name]>>;
  /** Part of a file that the step's facts named, in base64, at most 512 KiB at a time. */
  readFile(path: string, offset: number, length: number): Promise<string>;
  /** Opens, in the background, a pop-up that the step asked for. False if it is no web address or the filter blocks it. */
  openPopup(url: string): Promise<boolean>;
  closeTab(): Promise<void>;
}

/** Leave to take one step. Everything that changes a tab hangs on it. */
export type Permit = PermitCore &
  ReturnType<typeof actPermitFacet> &
  ReturnType<typeof devPermitFacet> &
  ReturnType<typeof observePermitFacet> &
  ReturnType<typeof focusPermitFacet>;

export interface TabCore {
  /** The handle that the agent uses. */
  readonly id: string;
  /** Decides again, riding out a brief bounce through another site. Throws TAB_PAUSED, TAB_HELD or TAB_NOT_FOUND. */
  info(): Promise<TabInfo>;
  /** Resolves once the tab is on a shared site and not held. Throws like `info` when the time is up. */
  whenOpen(timeoutMs: number): Promise<void>;
  /** Parents come before their children. */
  frames(): Promise<Frame[]>;
  /** The top document by default. */
  page(frameId?: string): Promise<Page>;
  /** Throws STALE_REF when the ref's frame is gone. */
  pageOf(ref: string): Promise<Page>;
  /** The per-step check. It may wait for the user, also across APPROVAL_PENDING and `commit`. */
  authorize(step: StepRequest): Promise<Permit>;
  statFile(path: string): Promise<FileFacts & { mimeType: string }>;
  /** Decides again, as for a result, and then resolves with the path of the new file. */
  saveFile(file: OutputFile): Promise<string>;
  /** Tabs that this call's steps opened so far. `url` is left out while the pop-up is not open to the agent. */
  popups(): Promise<{ tabId?: string; url?: string }[]>;
  /** Takes the user's focus on purpose. Throws WAKE_NOT_ALLOWED under `quiet` or Silent, and with the bell off. */
  activate(): Promise<void>;
  /** Resolves when the user presses Done, or the tab is back on its site at an address that contains `url`. */
  handOff(reason: string, url?: string): Promise<void>;
  /** Waits as a card does, across APPROVAL_PENDING and `commit`. `wait` can reach the page only through `display`. */
  waitForUser<T>(wait: () => Promise<T>): Promise<T>;
}

export type TabHandle = TabCore &
  ReturnType<typeof actFacet> &
  ReturnType<typeof devFacet> &
  ReturnType<typeof observeFacet> &
  ReturnType<typeof readFacet> &
  ReturnType<typeof showFacet> &
  ReturnType<typeof focusFacet>;

export interface ListedTab extends TabInfo {
  id: string;
  level: string;
  own: boolean;
  wakeAllowed: boolean;
}

/** What a tool that names no one tab gets. */
export interface BrowserHandle {
  readonly instanceId: string;
  readonly label: string;
  /** Touches no page. */
  list(): Promise<ListedTab[]>;
  /** The active tab of the window that the user last used, if the agent can see it. */
  active(): Promise<ListedTab | undefined>;
  /** A handle for reading. Whatever was read through it is checked again before the result leaves. */
  tab(tabId: string): Promise<TabHandle>;
  /** Makes this the conversation's last-used tab. */
  use(tabId: string): void;
  /** Waits for the page. `tabId` is left out when the user keeps agents' tabs unshared. */
  open(url: string, active: boolean): Promise<{ tabId?: string; inFront: boolean }>;
  /** Resolves with the origins that the agent may now open. */
  requestSites(sites: string[], reason: string): Promise<string[]>;
  requestTab(reason: string): Promise<ListedTab>;
  /** Asks the user, unless they have allowed this client that agent. */
  startTask(request: TaskRequest): Promise<{ taskId: string; queued: boolean }>;
  /** Asks the user. Resolves with the time of the first run. */
  proposeSchedule(proposal: ToolArguments['propose_schedule']): Promise<Date>;
}

export type ToolOutput = string | Content[];
export type TabTool<Name extends ToolName> = (
  args: ToolArguments[Name],
  tab: TabHandle,
  call: Call,
) => Promise<ToolOutput>;
export type BrowserTool<Name extends ToolName> = (
  args: ToolArguments[Name],
  browser: BrowserHandle,
  call: Call,
) => Promise<ToolOutput>;

/** A tool whose declared route is `tab` goes in `tab`, and any other in `browser`. */
export interface Tools {
  tab?: { [Name in ToolName]?: TabTool<Name> };
  browser?: { [Name in ToolName]?: BrowserTool<Name> };
}
