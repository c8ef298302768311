import type { CallResult, ErrorCode } from './generated/types.ts';

/** How far a change got before it failed. */
export type Outcome = 'not_started' | 'partial' | 'unknown';

export interface ToolErrorData {
  code: ErrorCode;
  /** The cause, as one or more sentences. */
  message: string;
  /** What the agent should do about it. */
  next: string;
  outcome?: Outcome;
}

export class ToolError extends Error implements ToolErrorData {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly next: string,
    readonly outcome?: Outcome,
  ) {
    super(message);
  }

  /** Anything that is not a ToolError is a fault, after which a change may or may not have happened. */
  static from(error: unknown): ToolError {
    if (error instanceof ToolError) return error;
    const cause = error instanceof Error ? error.message : String(error);
    return new ToolError('INTERNAL', cause, 'Read the page to see its state before you try again.', 'unknown');
  }

  toData(): ToolErrorData {
    return { code: this.code, message: this.message, next: this.next, outcome: this.outcome };
  }
}

export function errorResult({ code, message, next, outcome }: ToolErrorData): CallResult {
  const text = `${code}: ${message}\nNext: ${next}${outcome ? `\nOutcome: ${outcome}` : ''}`;
  return { isError: true, content: [{ type: 'text', text }] };
}
