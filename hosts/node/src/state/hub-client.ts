import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { CallResult } from '../../../../protocol/generated/types.ts';
import { WireError } from '../../../../protocol/wire/errors.ts';
import type { Peer } from '../../../../protocol/wire/peer.ts';
import { streamPeer } from '../../../../protocol/wire/stream.ts';
import { type CallFollower, directCaller } from './direct-call.ts';
import { configuredPort, ensureHome, stateHome } from './home.ts';
import { type DirectCall, type HubStatus, hubMethods } from './hub-messages.ts';
import { POLL_MS, tryLock } from './lock.ts';
import { Problem } from './problem.ts';
import { dial, socketPath } from './socket.ts';
import { spawnHub, startLockPath } from './spawn-hub.ts';
import { Tokens } from './tokens.ts';
import { isNewer, VERSION } from './version.ts';

const ANSWER_TIMEOUT_MS = 10_000;

export interface HubOptions {
  home?: string;
  /** Used only if a hub has to be started. */
  port?: number;
  /** Used only if a hub has to be started. Default: this process's. */
  env?: NodeJS.ProcessEnv;
  /** Default: hub.cjs beside the running bundle. */
  script?: string;
  /** Whether this build replaces a hub of an older version. Default true. */
  takeOver?: boolean;
}

/**
 * An open connection on the hub's user-only socket. It keeps the hub (and this process) alive. Until `closed`
 * resolves, it is also the proof that `status.endpoint` is our hub and may be sent a token.
 */
export interface HubConnection {
  status: HubStatus;
  closed: Promise<unknown>;
  /** A tool call without HTTP. Closing cancels it too. Rejects with NoAnswer if it is cancelled or the hub ends first. */
  call(call: DirectCall, follower?: CallFollower): Promise<CallResult>;
  /** For what has no method here. */
  peer: Peer;
  close(): void;
}

/** Connects to the hub, and starts one if none runs. Throws a Problem that names the cause and the fix. */
export async function ensureHub(options: HubOptions = {}): Promise<HubConnection> {
  const { home = stateHome(), script = join(import.meta.dirname, 'hub.cjs') } = options;
  const build = { node: process.execPath, script };
  let takeOver = options.takeOver ?? true;
  for (; ; await sleep(POLL_MS)) {
    const hub = await greet(home);
    if (!hub) {
      ensureHome(home);
      const release = tryLock(startLockPath(home));
      try {
        if (release && !(await hubStatus(home)))
          await spawnHub(home, options.port ?? configuredPort(), build, options.env);
      } finally {
        release?.();
      }
      continue;
    }
    const { peer, status } = hub;
    const outdated = takeOver && isNewer(VERSION, status.version);
    if (!outdated || !(await peer.request(hubMethods.makeWay, build).catch(() => !peer.isOpen))) {
      return {
        status,
        closed: peer.closed,
        call: directCaller(peer),
        peer,
        close: () => peer.close(),
      };
    }
    takeOver = false;
    await peer.closed;
  }
}

/** Undefined when no hub runs. Starts none. */
export async function hubStatus(home = stateHome()): Promise<HubStatus | undefined> {
  const hub = await greet(home);
  hub?.peer.close();
  return hub?.status;
}

/** Resolves once the port is free, with whether a hub was running. A connected browser starts a new one at once. */
export async function stopHub(home = stateHome()): Promise<boolean> {
  const hub = await greet(home);
  if (!hub) return false;
  // The hub answers by exiting.
  await hub.peer.request(hubMethods.stop, {}).catch(() => {});
  await hub.peer.closed;
  return true;
}

async function greet(home: string): Promise<{ peer: Peer; status: HubStatus } | undefined> {
  const socket = await dial(home);
  if (!socket) return undefined;
  const peer = streamPeer(socket, socket, 'extension');
  const greeting = await peer.request(hubMethods.status, {}, ANSWER_TIMEOUT_MS).catch((error: unknown) => error);
  if (!peer.isOpen) return undefined;
  try {
    if (greeting instanceof WireError) throw greeting;
    if (!hubMethods.status.isResult(greeting)) {
      throw new Problem('The hub is running and does not answer.', 'End the process named tabduct-hub, and try again.');
    }
    if (greeting.proof === (await new Tokens(home).get()).id) return { peer, status: greeting.status };
    throw new Problem(`${socketPath(home)} is held by a program that is not your hub.`, 'End that program.');
  } catch (error) {
    peer.close();
    throw error;
  }
}
