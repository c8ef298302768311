import type { Peer } from '../../../../protocol/wire/peer.ts';
import { hubMethods } from '../state/hub-messages.ts';
import { Problem } from '../state/problem.ts';
import type { Agents } from './agents.ts';
import type { Calls } from './calls.ts';

/** Takes the tool calls that the CLI and the stdio bridge make on the socket. They end with the connection. */
export function serveDirectCalls(peer: Peer, agents: Agents, calls: Calls): void {
  const running = new Map<number, AbortController>();
  peer.listen(hubMethods.cancel, ({ id }) => running.get(id)?.abort());
  void peer.closed.then(() => {
    for (const controller of running.values()) controller.abort();
  });
  peer.handle(hubMethods.call, async (call, id) => {
    const controller = new AbortController();
    running.set(id, controller);
    try {
      const token = await agents.authenticate(call.token);
      if (!token) throw new Problem('The token is wrong or was revoked.', 'Run `tabduct token list`.');
      const progress = (message: string): void => peer.notify(hubMethods.progress, { id, message });
      return await calls.run({ ...call, token, controller, progress });
    } finally {
      running.delete(id);
    }
  });
}
