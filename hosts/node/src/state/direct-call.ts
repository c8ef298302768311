import type { CallResult } from '../../../../protocol/generated/types.ts';
import type { Peer } from '../../../../protocol/wire/peer.ts';
import { type DirectCall, hubMethods } from './hub-messages.ts';

export interface CallFollower {
  signal: AbortSignal;
  progress(message: string): void;
}

/** Makes tool calls on a connection to the hub's socket, any number at a time. */
export function directCaller(peer: Peer): (call: DirectCall, follower?: CallFollower) => Promise<CallResult> {
  const followers = new Map<number, CallFollower | undefined>();
  peer.listen(hubMethods.progress, ({ id, message }) => followers.get(id)?.progress(message));
  return async (call, follower) => {
    follower?.signal.throwIfAborted();
    const { id, result, abandon } = peer.begin(hubMethods.call, call);
    const cancel = (): void => {
      peer.notify(hubMethods.cancel, { id });
      abandon();
    };
    followers.set(id, follower);
    follower?.signal.addEventListener('abort', cancel);
    try {
      return await result;
    } finally {
      followers.delete(id);
      follower?.signal.removeEventListener('abort', cancel);
    }
  };
}
