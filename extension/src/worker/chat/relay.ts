import { messageOf, WireError } from '../../../../protocol/wire/errors.ts';
import type { Command, Reply } from '../../ui/contract.ts';
import type { Link } from '../link/contract.ts';

/** The cause, then the next step. */
export function explain(error: unknown): string {
  return [messageOf(error), error instanceof WireError && error.fix].filter(Boolean).join(' ');
}

export async function relayRequest(link: Link, { name, params }: Command & { type: 'chat' }): Promise<Reply> {
  try {
    return { result: await link.chat(name, params) };
  } catch (error) {
    return { error: explain(error) };
  }
}
