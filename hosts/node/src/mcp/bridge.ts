import { randomUUID } from 'node:crypto';
import { isRecord } from '../../../../protocol/wire/json.ts';
import { HUB_LOST } from '../client/call-tool.ts';
import { describeError } from '../setup/report.ts';
import { ensureHub, type HubConnection } from '../state/hub-client.ts';
import { CONVERSATION_HEADER } from '../state/hub-messages.ts';
import { Tokens } from '../state/tokens.ts';
import { type Message, post, VERSION_KEY } from './post.ts';

export interface BridgeOptions {
  home: string;
  port: number;
  agent?: string;
  /** Opt-in toolsets, separated by commas. */
  tools?: string;
  write(message: Message): void;
}

const PARSE_ERROR = -32700;
const INVALID_REQUEST = -32600;
const SERVER_ERROR = -32000;

/** Relays MCP between stdio and the hub, which ends it. It keeps nothing that a hub's restart would lose. */
export class Bridge {
  private readonly conversation = randomUUID();
  private readonly inFlight = new Map<unknown, AbortController>();
  private hub?: Promise<HubConnection>;
  /** What `initialize` agreed on. A client of 2026-07-28 or later names its version in each message. */
  private protocolVersion?: string;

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
      await this.relay(message);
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
      await this.send(request, hub, token, cancel.signal);
    } catch (error) {
      if (!cancel.signal.aborted) this.refuse(request.id, SERVER_ERROR, describeError(error));
    } finally {
      this.inFlight.delete(request.id);
    }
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
    const modern = isRecord(request.params) && isRecord(request.params._meta) && VERSION_KEY in request.params._meta;
    write({ jsonrpc: '2.0', id: request.id, result: { ...HUB_LOST, ...(modern && { resultType: 'complete' }) } });
  }

  /** The open connection keeps the hub up, and proves that the port is the hub's before a token is sent to it. */
  private connect(): Promise<HubConnection> {
    if (!this.hub) {
      const forget = (): void => {
        this.hub = undefined;
      };
      this.hub = ensureHub(this.options);
      this.hub.then(({ closed }) => closed).then(forget, forget);
    }
    return this.hub;
  }

  /** Read for each request, so that a rotated token goes on working and a revoked one stops. */
  private async token(): Promise<string> {
    return (await new Tokens(this.options.home).get(this.options.agent)).secret;
  }

  private refuse(id: unknown, code: number, message: string): void {
    console.error(`tabduct: ${message}`);
    this.options.write({ jsonrpc: '2.0', id, error: { code, message } });
  }
}
