import { randomUUID } from 'node:crypto';
import { NoAnswer } from '../../../../protocol/wire/errors.ts';
import { isRecord } from '../../../../protocol/wire/json.ts';
import { HUB_LOST } from '../client/call-tool.ts';
import { BODY_TOO_LARGE, MAX_BODY_BYTES } from '../hub/limits.ts';
import { describeError } from '../setup/report.ts';
import { ensureHub, type HubConnection } from '../state/hub-client.ts';
import { CONVERSATION_HEADER, type DirectCall } from '../state/hub-messages.ts';
import { withoutKeys } from '../state/keys.ts';
import { progressReporter, threadOf } from '../state/mcp-meta.ts';
import { Tokens } from '../state/tokens.ts';
import { type Message, metaOf, post } from './post.ts';
import { replyTo, revisionOf, toolCallIn } from './tool-call.ts';

export interface BridgeOptions {
  home: string;
  port: number;
  agent?: string;
  /** A chat's token, in place of a named one. */
  secret?: string;
  /** Opt-in toolsets, separated by commas. */
  tools?: string;
  write(message: Message): void;
}

const PARSE_ERROR = -32700;
const INVALID_REQUEST = -32600;
const SERVER_ERROR = -32000;

/** Relays MCP between stdio and the hub. It keeps nothing that a hub's restart would lose. */
export class Bridge {
  private readonly conversation = randomUUID();
  private readonly inFlight = new Map<unknown, AbortController>();
  private hub?: Promise<HubConnection>;
  /** What `initialize` agreed on. A client of 2026-07-28 or later names its version in each message. */
  private protocolVersion?: string;
  /** The revisions in which the hub's MCP server has answered. Until then, it gets to judge tool calls too. */
  private readonly accepted = new Set<unknown>();

  constructor(private readonly options: BridgeOptions) {}

  /** Never rejects: every request gets an answer, unless the client cancels it. */
  async receive(line: string): Promise<void> {
    if (!line.trim()) return;
    let message: unknown;
    try {
      message = JSON.parse(line);
    } catch {
      return this.refuse(null, PARSE_ERROR, 'Each line must be one JSON-RPC message.');
    }
    if (!isRecord(message)) return this.refuse(null, INVALID_REQUEST, 'A message must be a JSON object.');
    if (message.method === 'notifications/cancelled' && isRecord(message.params)) {
      this.inFlight.get(message.params.requestId)?.abort();
    } else if (message.method !== undefined && message.id !== undefined) {
      // The hub asks nothing of a client and heeds no other notification, so only requests travel.
      if (Buffer.byteLength(line) > MAX_BODY_BYTES) this.refuse(message.id, SERVER_ERROR, BODY_TOO_LARGE);
      else await this.relay(message);
    }
  }

  /** Resolves once a hub that is being started is up, or has failed. */
  async started(): Promise<void> {
    await this.hub?.catch(() => {});
  }

  private async relay(request: Message): Promise<void> {
    const cancel = new AbortController();
    this.inFlight.set(request.id, cancel);
    try {
      const [hub, token] = await Promise.all([this.connect(), this.token()]);
      const call = this.accepted.has(revisionOf(request)) && toolCallIn(request);
      if (call) await this.callTool(request, hub, { ...call, token }, cancel.signal);
      else await this.send(request, hub, token, cancel.signal);
    } catch (error) {
      if (!cancel.signal.aborted) this.refuse(request.id, SERVER_ERROR, describeError(error));
    } finally {
      this.inFlight.delete(request.id);
    }
  }

  /** On the hub's socket, which spares both processes the cost of HTTP. */
  private async callTool(request: Message, hub: HubConnection, call: DirectCall, signal: AbortSignal): Promise<void> {
    const { write } = this.options;
    const meta = metaOf(request);
    const progress = progressReporter(meta, (notification) => write({ jsonrpc: '2.0', ...notification }));
    const conversation = threadOf(meta) ?? this.conversation;
    const result = await hub.call({ ...call, conversation }, { signal, progress }).catch((error: unknown) => {
      if (error instanceof NoAnswer && !signal.aborted) return HUB_LOST;
      throw error;
    });
    write(replyTo(request, result));
  }

  private async send(request: Message, hub: HubConnection, token: string, signal: AbortSignal): Promise<void> {
    const { tools, write } = this.options;
    const { endpoint } = hub.status;
    let answered = false;
    const outcome = await post({
      url: tools ? `${endpoint}?tools=${encodeURIComponent(tools)}` : endpoint,
      headers: {
        authorization: `Bearer ${token}`,
        [CONVERSATION_HEADER]: this.conversation,
        ...(this.protocolVersion && { 'mcp-protocol-version': this.protocolVersion }),
      },
      message: request,
      signal,
      onMessage: (message) => {
        if (request.method === 'initialize' && isRecord(message.result)) {
          this.protocolVersion = String(message.result.protocolVersion);
        }
        if (message.method === undefined) answered = true;
        if (message.result) this.accepted.add(revisionOf(request));
        // A refusal at the HTTP level has no id of its own.
        write(message.method === undefined ? { ...message, jsonrpc: '2.0', id: request.id } : message);
      },
    }).then((status) => (status === 200 ? 'the reply ended early' : `HTTP ${status}`), describeError);
    if (answered || signal.aborted) return;
    // A dying hub's socket can outlast its port for a moment. The next request must not take that for a live hub.
    hub.close();
    if (request.method !== 'tools/call' || outcome.startsWith('HTTP')) {
      throw new Error(`The hub did not answer (${outcome}). Try again, or run \`tabduct doctor\`.`);
    }
    write(replyTo(request, HUB_LOST));
  }

  /** The open connection keeps the hub up, and proves that the port is the hub's before a token is sent to it. */
  private connect(): Promise<HubConnection> {
    if (!this.hub) {
      const forget = (): void => {
        this.hub = undefined;
      };
      this.hub = ensureHub({ ...this.options, env: withoutKeys(process.env) });
      this.hub.then(({ closed }) => closed).then(forget, forget);
    }
    return this.hub;
  }

  /** Read for each request, so that a rotated token goes on working and a revoked one stops. */
  private async token(): Promise<string> {
    return this.options.secret ?? (await new Tokens(this.options.home).get(this.options.agent)).secret;
  }

  private refuse(id: unknown, code: number, message: string): void {
    console.error(`tabduct: ${message}`);
    this.options.write({ jsonrpc: '2.0', id, error: { code, message } });
  }
}
