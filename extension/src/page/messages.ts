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

export type ToPage = PageRequest | { cancel: number } | { goOn: number };

/** Sent first. An about:blank or srcdoc document has the origin of whoever made it, which its URL does not show. */
interface Greeting {
  origin: string;
}

export interface PageReply {
  id: number;
  nextRef: number;
  shadowRootsMet: number;
  result?: unknown;
  error?: ToolErrorData;
}

/** `late` names a request that came late. The worker answers `goOn`, unless it has cancelled it. */
export type FromPage = Greeting | PageReply | { late: number };
