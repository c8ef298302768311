import { WireCode, WireError } from '../../../../protocol/wire/errors.ts';

/** A fault that the user can put right. It keeps its fix when it crosses the wire. */
export class Problem extends WireError {
  declare readonly fix: string;

  constructor(cause: string, fix: string) {
    super(WireCode.unavailable, cause, fix);
  }
}

/** The code of a failed system call, such as ENOENT. */
export function systemCode(error: unknown): unknown {
  return error instanceof Error && 'code' in error ? error.code : undefined;
}
