import type { ErrorCode, ToolArguments, ToolName } from '../../../../protocol/generated/types.ts';

export type { ErrorCode, ToolArguments, ToolName };

export interface ClientOptions {
  /** The name of the token to call with. Default: the one in the popup. */
  agent?: string;
  /** Calls in one conversation share a last-used tab. Default: a new one for this client. */
  conversation?: string;
  /** Default: TABDUCT_HOME, else ~/.tabduct. */
  home?: string;
}

export interface Reply {
  text: string;
  images: { data: Uint8Array; mimeType: string }[];
}

export interface Client {
  /** Starts the hub if none runs. Rejects with TabductError when the tool fails. */
  call<Name extends ToolName>(
    tool: Name,
    args: ToolArguments[Name],
    options?: { signal?: AbortSignal },
  ): Promise<Reply>;
}

export class TabductError extends Error {
  readonly code: ErrorCode;
}

/** The client holds nothing open between calls, so there is nothing to close. */
export function createClient(options?: ClientOptions): Client;
