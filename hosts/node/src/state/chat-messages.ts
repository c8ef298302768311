import type { Agent, CallParams, CallResult, ChatCall, ChatReply } from '../../../../protocol/generated/types.ts';
import { isCallParams, isCallResult, isChatCall, isChatReply } from '../../../../protocol/generated/validators.js';
import { isRecord } from '../../../../protocol/wire/json.ts';
import type { NotificationMethod, RequestMethod } from '../../../../protocol/wire/peer.ts';

/** Who sent a request to the chat process. The hub says so, never the sender. */
export interface Origin {
  /** The hub's number for the connection. 0 for the hub itself. */
  connection: number;
  /** Set if it is a browser. */
  instanceId?: string;
  /** Set if it is an agent: the default one for the CLI, or the caller of a tool that the hub runs. */
  agent?: Agent;
}

/** A token that lives only as long as the chat's agent runs, and only in memory. */
export interface ChatToken {
  secret: string;
  /** What the hub stamps on each call. */
  agent: Agent;
  /** The browser that started the turn. A call that names no browser goes there. */
  instanceId?: string;
  /** Names the running turn. Between turns the token makes no calls. */
  turn?: number;
  /** The turn is for a plan, and may change nothing. */
  readOnly?: boolean;
}

type Relayed<Extra> = Extra & { call: ChatCall };

/** Both ends are the same build, on a private pipe, so only the part that came from outside is checked. */
const isOwn = <T>(value: unknown): value is T => isRecord(value);
const isRelayed = <T>(value: unknown): value is Relayed<T> => isRecord(value) && isChatCall(value.call);

/** Between the hub and its chat process. They are no part of the wire protocol. */
export const relayMethods: {
  request: RequestMethod<Relayed<{ origin: Origin }>, ChatReply>;
  /** A tool whose route is `hub`. tool/cancel cancels it. */
  tool: RequestMethod<CallParams, CallResult>;
  closed: NotificationMethod<{ connection: number }>;
  ask: RequestMethod<Relayed<{ instanceId: string }>, ChatReply>;
  notice: NotificationMethod<Relayed<{ connection?: number }>>;
  /** Replaces all chat tokens. */
  tokens: RequestMethod<{ tokens: ChatToken[] }, object>;
  busy: NotificationMethod<{ busy: boolean }>;
} = {
  request: { name: 'relay/request', isParams: isRelayed, isResult: isChatReply },
  tool: { name: 'relay/tool', isParams: isCallParams, isResult: isCallResult },
  closed: { name: 'relay/closed', isParams: isOwn },
  ask: { name: 'relay/ask', isParams: isRelayed, isResult: isChatReply },
  notice: { name: 'relay/notice', isParams: isRelayed },
  tokens: { name: 'relay/tokens', isParams: isOwn, isResult: isRecord },
  busy: { name: 'relay/busy', isParams: isOwn },
};
