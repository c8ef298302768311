import type { CallResult, ChatCall, ChatReply } from '../../../../protocol/generated/types.ts';
import { isRecord } from '../../../../protocol/wire/json.ts';
import type { NotificationMethod, RequestMethod } from '../../../../protocol/wire/peer.ts';

/** The HTTP header by which the stdio bridge and the CLI name a conversation. At most 200 characters. */
export const CONVERSATION_HEADER = 'tabduct-conversation';

export interface InstanceStatus {
  instanceId: string;
  label: string;
  /** The extension's version. */
  version: string;
}

export interface HubStatus {
  pid: number;
  version: string;
  /** The port that this hub holds, which may differ from the caller's TABDUCT_PORT. */
  port: number;
  endpoint: string;
  /** Milliseconds since the epoch. */
  startedAt: number;
  instances: InstanceStatus[];
  callsInFlight: number;
  /** Bytes. */
  memory: { rss: number; heapUsed: number };
  /** Faults that the hub works around, such as a corrupt state file or a full disk. */
  notices: string[];
}

export interface Greeting {
  status: HubStatus;
  /** The default agent's id, which shows that the hub can read the state folder. Anyone can create a Windows pipe. */
  proof: string;
}

/** The command that starts a hub. */
export interface HubBuild {
  node: string;
  script: string;
}

export interface DirectCall {
  /** A token's secret. Left out: the default agent. */
  token?: string;
  conversation?: string;
  tool: string;
  arguments: unknown;
}

const isOptionalText = (value: unknown): boolean => value === undefined || typeof value === 'string';
const isCall = (value: unknown): value is DirectCall =>
  isRecord(value) && typeof value.tool === 'string' && [value.token, value.conversation].every(isOptionalText);
const namesCall = (value: unknown): value is { id: number } => isRecord(value) && typeof value.id === 'number';
const isProgress = (value: unknown): value is { id: number; message: string } =>
  isRecord(value) && typeof value.message === 'string' && namesCall(value);
const isResult = (value: unknown): value is CallResult => isRecord(value) && Array.isArray(value.content);
const isGreeting = (value: unknown): value is Greeting =>
  isRecord(value) && isRecord(value.status) && typeof value.proof === 'string';
const isBuild = (value: unknown): value is HubBuild =>
  isRecord(value) && typeof value.node === 'string' && typeof value.script === 'string';
const isChatCallShape = (value: unknown): value is ChatCall =>
  isRecord(value) && typeof value.name === 'string' && isRecord(value.params);
const isBoolean = (value: unknown): value is boolean => typeof value === 'boolean';

/** Messages that only travel on the hub's socket. They are no part of the wire protocol. */
export const hubMethods: {
  status: RequestMethod<object, Greeting>;
  call: RequestMethod<DirectCall, CallResult>;
  progress: NotificationMethod<{ id: number; message: string }>;
  cancel: NotificationMethod<{ id: number }>;
  /** A request to the chat process, in the default agent's name. Notices come as chat/notice. */
  chat: RequestMethod<ChatCall, ChatReply>;
  stop: RequestMethod<object, object>;
  /** Asks the hub to make way for a newer build. True: it does so now. False: once its calls have ended. */
  makeWay: RequestMethod<HubBuild, boolean>;
} = {
  status: { name: 'hub/status', isParams: isRecord, isResult: isGreeting },
  call: { name: 'hub/call', isParams: isCall, isResult },
  progress: { name: 'hub/progress', isParams: isProgress },
  cancel: { name: 'hub/cancel', isParams: namesCall },
  chat: { name: 'hub/chat', isParams: isChatCallShape, isResult: isRecord },
  stop: { name: 'hub/stop', isParams: isRecord, isResult: isRecord },
  makeWay: { name: 'hub/makeWay', isParams: isBuild, isResult: isBoolean },
};
