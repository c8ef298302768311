import { errorResult } from '../../../../protocol/errors.ts';
import type { CallResult } from '../../../../protocol/generated/types.ts';
import { NoAnswer } from '../../../../protocol/wire/errors.ts';
import { preferredPort } from '../setup/registration.ts';
import { stateHome } from '../state/home.ts';
import { ensureHub } from '../state/hub-client.ts';
import { withoutKeys } from '../state/keys.ts';
import { Tokens } from '../state/tokens.ts';
import type { ClientOptions } from './api.js';

export const HUB_LOST: CallResult = errorResult({
  code: 'BROWSER_LOST',
  message: 'The hub ended during the call.',
  next: 'Read the page to see its state before you try again.',
  outcome: 'unknown',
});

/** One call over the hub's socket. A tool's failure is a result; a hub that cannot be reached throws. */
export async function callTool(
  tool: string,
  args: unknown,
  { agent, conversation, home = stateHome() }: ClientOptions,
  signal?: AbortSignal,
): Promise<CallResult> {
  const token = agent === undefined ? undefined : (await new Tokens(home).get(agent)).secret;
  const hub = await ensureHub({ home, port: preferredPort(home), env: withoutKeys(process.env) });
  signal?.addEventListener('abort', hub.close);
  try {
    signal?.throwIfAborted();
    return await hub.call({ token, conversation, tool, arguments: args });
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof NoAnswer) return HUB_LOST;
    throw error;
  } finally {
    signal?.removeEventListener('abort', hub.close);
    hub.close();
  }
}

export function textOf({ content }: CallResult): string {
  return content.flatMap((part) => (part.type === 'text' ? [part.text] : [])).join('\n');
}

/** Every error's text starts with its code. */
export function errorCodeOf(result: CallResult): string {
  return /\b([A-Z][A-Z_]+): /.exec(textOf(result))?.[1] ?? 'INTERNAL';
}
