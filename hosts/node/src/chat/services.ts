import type {
  ChatAskName,
  ChatNoticeName,
  ChatNoticeParams,
  ChatParams,
  ChatRequestName,
  ChatResult,
} from '../../../../protocol/chat.ts';
import type { ChatEntry, ChatEvent, ChatInfo, ChatMessage } from '../../../../protocol/generated/chat-types.ts';
import type { Agent, CallResult, ToolArguments, ToolName } from '../../../../protocol/generated/types.ts';
import type { Origin } from '../state/chat-messages.ts';
import type { Places } from './tasks/places.ts';

/** What each area of the chat process is given. An area is a function of these, listed in main.ts. */
export interface ChatServices {
  /** The state folder. */
  home: string;
  link: Link;
  chats: ChatRunner;
  prompts: PromptHooks;
  places: Places;
}

/** The way to browsers and the CLI, through the hub. */
export interface Link {
  /** A thrown Problem reaches the sender with its fix. Only browsers may send it, unless `from` says otherwise. */
  handle<Name extends ChatRequestName>(
    name: Name,
    handler: (params: ChatParams<Name>, origin: Origin) => ChatResult<Name> | Promise<ChatResult<Name>>,
    from?: 'browser' | 'anyone',
  ): void;
  /** Runs a tool whose route is `hub`. Its arguments have been validated. A thrown ToolError becomes the result. */
  tool<Name extends ToolName>(
    name: Name,
    handler: (args: ToolArguments[Name], agent: Agent, signal: AbortSignal) => CallResult | Promise<CallResult>,
  ): void;
  /** To one connection, or else to every browser. */
  notify<Name extends ChatNoticeName>(name: Name, params: ChatNoticeParams<Name>, connection?: number): void;
  ask<Name extends ChatAskName>(instanceId: string, name: Name, params: ChatParams<Name>): Promise<ChatResult<Name>>;
  /** Calls the listener when a connection that has sent a request ends. */
  onClose(listener: (connection: number) => void): void;
  /** Keeps this process and the hub up until the result is called. A running turn does so by itself. */
  hold(): () => void;
}

/** Who starts a turn. It decides what the hub stamps on the turn's calls. */
export interface ChatOwner extends Pick<ChatInfo, 'kind' | 'caller' | 'schedule'> {
  instanceId?: string;
  /** For the agent's own permission requests, unless autoApprove is set. Default: deny in a run, or else ask. */
  permissions?: 'ask' | 'deny';
  /** The variables of the shell that starts it. */
  env?: Record<string, string>;
}

export type TurnEnd = Extract<ChatEntry, { type: 'end' }>;

export interface Turn {
  info: ChatInfo;
  /** Never rejects. `answer` is the agent's text after its last step. A message that steers ends it as `steered`. */
  ended: Promise<TurnEnd & { answer: string }>;
}

export interface ChatRunner {
  /** Creates the chat if it is new, and starts a turn or steers the running one. Needs no panel. */
  send(message: ChatMessage, owner: ChatOwner): Promise<Turn>;
  stop(chatId: string): Promise<void>;
  /** Answers the agent's own permission request. */
  answer(chatId: string, id: string, optionId: string): void;
  /** Undefined for a chat that does not exist. */
  info(chatId: string): ChatInfo | undefined;
  events(chatId: string, after?: number): ChatEvent[];
  /** Calls the listener with each new event, until the result is called. The chat need not exist yet. */
  follow(chatId: string, listener: (event: ChatEvent) => void): () => void;
  /** A tool call with the token of the chat's running turn. */
  call<Name extends ToolName>(chatId: string, tool: Name, args: ToolArguments[Name]): Promise<CallResult>;
  /** Adds a line from Tabduct to the log. */
  note(chatId: string, note: Omit<Extract<ChatEntry, { type: 'note' }>, 'type'>): void;
  /** The conversation and its steps as Markdown. */
  transcript(chatId: string): string;
}

export interface PromptRequest {
  info: ChatInfo;
  /** As the user typed it. */
  text: string;
  /** The working folder, as an absolute path. */
  folder: string;
  /** The addresses of the chat's tabs, its own page first. */
  urls: string[];
}

export interface PromptHooks {
  /** Texts to put before the message. One that the agent's session has had already is not sent again. */
  addContext(provide: (request: PromptRequest) => string[] | Promise<string[]>): void;
  /** For a message that starts with `/name`: the text to send in its place, or undefined to leave it to the agent. */
  addCommand(
    expand: (name: string, rest: string, request: PromptRequest) => string | undefined | Promise<string | undefined>,
  ): void;
  /** Called when a turn has ended, with all that the agent said in it. */
  afterTurn(listener: (request: PromptRequest, said: string, end: TurnEnd) => void | Promise<void>): void;
}
