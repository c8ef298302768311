import type { ToolErrorData } from '../../../protocol/errors.ts';

export const PAGE_PORT = 'tabduct-page';

/** What a page method gets besides its parameters. */
export interface PageCall {
  /** Aborts on cancel, on revoke and when the port closes. */
  signal: AbortSignal;
  /** Milliseconds since the epoch. A method that waits must not act after it. */
  deadline: number;
}

export interface PageRequest {
  id: number;
  method: string;
  params: unknown;
  sentAt: number;
  deadline: number;
  /** What the document's refs start with: nothing in a top document, else its frame id. */
  refPrefix: string;
  /** Refs below this number were given out in other documents. */
  firstRef: number;
}

/** What was found in a large style sheet, which the site's next page is likely to have too. */
export interface HoverRules {
  url: string;
  count: number;
  /** The size of the file, or 0 if the page does not know it. */
  bytes: number;
  selectors: string[];
}

export type ToPage = PageRequest | { cancel: number } | { goOn: number } | { hoverRules: HoverRules };

export interface PageReply {
  id: number;
  nextRef: number;
  shadowRootsMet: number;
  result?: unknown;
  error?: ToolErrorData;
}

/** `late` names a request that came late. The worker answers `goOn`, unless it has cancelled it. */
export type FromPage = PageReply | { late: number } | { hoverRules: HoverRules };
