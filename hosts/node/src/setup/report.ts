import { messageOf, WireError } from '../../../../protocol/wire/errors.ts';

/** The cause, then the fix where the error carries one. */
export function describeError(error: unknown): string {
  return error instanceof WireError && error.fix ? `${error.message} ${error.fix}` : messageOf(error);
}
