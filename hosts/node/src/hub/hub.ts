import { createServer as createSocketServer, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { CALL_DEADLINE_MS } from '../../../../protocol/constants.ts';
import { messageOf } from '../../../../protocol/wire/errors.ts';
import { methods } from '../../../../protocol/wire/methods.ts';
import type { Peer } from '../../../../protocol/wire/peer.ts';
import { streamPeer } from '../../../../protocol/wire/stream.ts';
import { endpointAt } from '../state/home.ts';
import { type HubBuild, type HubStatus, hubMethods } from '../state/hub-messages.ts';
import { withLock } from '../state/lock.ts';
import { spawnHub, startLockPath } from '../state/spawn-hub.ts';
import { Tokens } from '../state/tokens.ts';
import { VERSION } from '../state/version.ts';
import { Agents } from './agents.ts';
import { AuditLog } from './audit-log.ts';
import { serveBrowser } from './browser-session.ts';
import { Calls } from './calls.ts';
import { ChatRelay } from './chat-relay.ts';
import { Conversations } from './conversations.ts';
import { serveDirectCalls } from './direct-calls.ts';
import { HttpServer } from './http-server.ts';
import { Instances } from './instances.ts';
import { IDLE_MS } from './limits.ts';
import { listenOnPort, listenOnSocket } from './listen.ts';
import { McpFront } from './mcp/front.ts';
import { log, Notices } from './notices.ts';
import { Router } from './router.ts';

const TICK_MS = 500;

/** Puts the hub's parts together, and decides how long they live. */
export class Hub {
  private readonly startedAt = Date.now();
  private lastUsed = Date.now();
  private readonly peers = new Set<Peer>();
  private readonly http = new HttpServer();
  private readonly socket = createSocketServer((socket) => this.accept(socket));
  private readonly notices: Notices;
  private readonly instances: Instances;
  private readonly conversations: Conversations;
  private readonly audit: AuditLog;
  private readonly agents: Agents;
  private readonly calls: Calls;
  private readonly chat: ChatRelay;
  private ticker?: NodeJS.Timeout;
  private ending?: Promise<void>;

  constructor(
    private readonly home: string,
    private readonly port: number,
    private readonly exit: () => void,
  ) {
    this.notices = new Notices(home);
    this.instances = new Instances(home, this.notices);
    this.conversations = new Conversations(home, this.notices);
    this.audit = new AuditLog(home, this.notices);
    this.agents = new Agents(
      new Tokens(home),
      () => {
        this.calls.cancelRevoked();
        for (const { peer } of this.instances.all()) peer.notify(methods.agents, this.agents.describe());
      },
      () => this.calls.cancelRevoked(),
    );
    this.chat = new ChatRelay(home, this.instances, this.agents, (peer) =>
      serveDirectCalls(peer, this.agents, this.calls),
    );
    this.calls = new Calls(new Router(this.instances, this.conversations, this.chat), this.agents);
    const front = new McpFront(this.calls, this.agents, () => {
      this.lastUsed = Date.now();
    });
    this.http.server.on('request', (request, response) => void front.handle(request, response));
  }

  /** The port comes first, so whoever reaches the socket knows that the port is this hub's. */
  async start(): Promise<void> {
    await this.agents.refresh();
    await listenOnPort(this.http.server, this.port);
    const isReachable = await listenOnSocket(this.socket, this.home);
    this.ticker = setInterval(() => (isReachable() ? this.tick() : this.exit()), TICK_MS);
  }

  /** Calls in flight end as BROWSER_LOST. */
  stop(): void {
    void this.close().then(this.exit);
  }

  private tick(): void {
    if (this.peers.size > 0 || this.chat.busy) this.lastUsed = Date.now();
    if (Date.now() - this.lastUsed > IDLE_MS) this.stop();
    this.conversations.save();
    // A fault in the file is reported to whoever calls next.
    this.agents.refresh().catch(() => {});
  }

  private accept(socket: Socket): void {
    const { home, instances, agents, audit, notices, chat } = this;
    const peer = streamPeer(socket, socket, 'host');
    const stop = (): void => this.stop();
    this.peers.add(peer);
    void peer.closed.then((fault) => {
      this.peers.delete(peer);
      this.lastUsed = Date.now();
      if (fault) log(`A connection broke the protocol: ${fault}`);
    });
    serveBrowser(peer, { home, endpoint: endpointAt(this.port), instances, agents, audit, notices, chat, stop });
    peer.handle(hubMethods.status, async () => ({ proof: (await new Tokens(home).get()).id, status: this.status() }));
    serveDirectCalls(peer, agents, this.calls);
    peer.handle(hubMethods.chat, async (call) => {
      const { id, name } = await new Tokens(home).get();
      return chat.request(peer, { agent: { id, name } }, call);
    });
    peer.handle(hubMethods.stop, () => {
      stop();
      return {};
    });
    peer.handle(hubMethods.makeWay, (build) => {
      const now = this.calls.size === 0 && !chat.busy;
      if (now) this.calls.refuseNew();
      void this.makeWay(build);
      return now;
    });
  }

  private status(): HubStatus {
    const { rss, heapUsed } = process.memoryUsage();
    return {
      pid: process.pid,
      version: VERSION,
      port: this.port,
      endpoint: endpointAt(this.port),
      startedAt: this.startedAt,
      instances: this.instances
        .all()
        .map(({ id, label, hello }) => ({ instanceId: id, label, version: hello.version })),
      callsInFlight: this.calls.size,
      memory: { rss, heapUsed },
      notices: this.notices.list(),
    };
  }

  /** Starts the newer build itself, under the lock, or a host of this build could bring this one back. */
  private async makeWay(build: HubBuild): Promise<void> {
    while (this.chat.busy) await sleep(TICK_MS);
    // Calls that always overlap would put it off for ever.
    setTimeout(() => this.calls.refuseNew(), CALL_DEADLINE_MS);
    await this.calls.idle();
    this.calls.refuseNew();
    try {
      await withLock(startLockPath(this.home), async () => {
        if (this.ending) return;
        await this.close();
        await spawnHub(this.home, this.port, build);
      });
    } catch (error) {
      log(`The newer hub did not start: ${messageOf(error)}`);
    }
    this.stop();
  }

  private close(): Promise<void> {
    this.ending ??= this.release();
    return this.ending;
  }

  private async release(): Promise<void> {
    clearInterval(this.ticker);
    this.calls.refuseNew();
    this.conversations.save();
    // First, so that the next hub's chat process never writes a log that this one's still does.
    await this.chat.close();
    // Both are free before any host sees its connection end and starts the next hub.
    this.socket.close();
    const drained = this.http.close();
    this.instances.close();
    await this.calls.idle();
    // The calls' replies are written within this turn of the event loop.
    await sleep();
    this.audit.flush();
    for (const peer of this.peers) peer.close();
    await drained;
  }
}
