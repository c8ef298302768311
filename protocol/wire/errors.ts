/** JSON-RPC's own codes, then the wire protocol's. */
export const WireCode = {
  invalidRequest: -32600,
  methodNotFound: -32601,
  invalidParams: -32602,
  internal: -32603,
  versionMismatch: 1,
  notStarted: 2,
  instanceTaken: 3,
  unavailable: 4,
  helloFirst: 5,
  tooLarge: 6,
  fileFailed: 7,
} as const;

/** A JSON-RPC error. `fix` tells the user what to do, and travels as `data.fix`. */
export class WireError extends Error {
  constructor(
    readonly code: number,
    message: string,
    readonly fix?: string,
  ) {
    super(message);
  }
}

/** The connection ended, or the wait was given up, before an answer came. */
export class NoAnswer extends Error {}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
