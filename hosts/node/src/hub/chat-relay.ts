import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { ToolError } from '../../../../protocol/errors.ts';
import type { CallResult, ChatCall, ChatReply } from '../../../../protocol/generated/types.ts';
import { NoAnswer } from '../../../../protocol/wire/errors.ts';
import { methods } from '../../../../protocol/wire/methods.ts';
import type { Peer } from '../../../../protocol/wire/peer.ts';
import { streamPeer } from '../../../../protocol/wire/stream.ts';
import { type Origin, relayMethods } from '../state/chat-messages.ts';
import { hubLogPath } from '../state/home.ts';
import { Problem } from '../state/problem.ts';
import type { Agents } from './agents.ts';
import type { OutgoingCall } from './instance.ts';
import type { Instances } from './instances.ts';
import { CHAT_EXIT_MS } from './limits.ts';
import { log } from './notices.ts';

/** Starts the chat process on first use, and passes messages to and from it. It reads none of them. */
export class ChatRelay {
  /** Whether a task runs, which keeps the hub up. */
  busy = false;
  private child?: { peer: Peer; exited: Promise<unknown>; kill(): void };
  private closing = false;
  private nextConnection = 1;
  private readonly connections = new Map<Peer, number>();

  constructor(
    private readonly home: string,
    private readonly instances: Instances,
    private readonly agents: Agents,
    /** Lets the chat process make tool calls. */
    private readonly serveCalls: (peer: Peer) => void,
  ) {}

  async request(sender: Peer, who: Omit<Origin, 'connection'>, call: ChatCall): Promise<ChatReply> {
    const origin = { ...who, connection: this.numberOf(sender) };
    try {
      return await this.start().request(relayMethods.request, { origin, call });
    } catch (error) {
      if (!(error instanceof NoAnswer)) throw error;
      throw new Problem('The chat process ended.', `Try again. If it happens again, read ${hubLogPath(this.home)}.`);
    }
  }

  /** Runs a tool whose route is `hub`. */
  async callTool({ params, signal, changes }: OutgoingCall): Promise<CallResult> {
    const peer = this.start();
    const request = peer.begin(relayMethods.tool, params, params.deadline - Date.now());
    signal.addEventListener('abort', request.abandon);
    try {
      return await request.result;
    } catch (error) {
      if (!(error instanceof NoAnswer)) throw error;
      peer.notify(methods.cancel, { id: request.id });
      const code = signal.aborted ? 'CANCELLED' : peer.isOpen ? 'TIMEOUT' : 'INTERNAL';
      throw new ToolError(code, 'The chat process gave no answer.', 'Try again.', changes ? 'unknown' : undefined);
    } finally {
      signal.removeEventListener('abort', request.abandon);
    }
  }

  /** Resolves when the chat process has ended its agents and itself. */
  async close(): Promise<void> {
    this.closing = true;
    if (!this.child) return;
    const { peer, exited, kill } = this.child;
    const timer = setTimeout(kill, CHAT_EXIT_MS);
    peer.close();
    await exited;
    clearTimeout(timer);
  }

  private numberOf(sender: Peer): number {
    const known = this.connections.get(sender);
    if (known) return known;
    const connection = this.nextConnection++;
    this.connections.set(sender, connection);
    void sender.closed.then(() => {
      this.connections.delete(sender);
      this.child?.peer.notify(relayMethods.closed, { connection });
    });
    return connection;
  }

  private start(): Peer {
    if (this.closing) throw new Problem('The hub is restarting.', 'Try again in a moment.');
    if (this.child) return this.child.peer;
    const child = spawn(process.execPath, [join(import.meta.dirname, 'chat.cjs')], {
      stdio: ['pipe', 'pipe', 'inherit'],
      windowsHide: true,
    });
    const peer = streamPeer(child.stdout, child.stdin, 'host');
    child.on('error', (error) => log(`The chat process could not be started: ${error.message}`));
    const exited = new Promise((resolve) => child.on('exit', resolve).on('error', resolve));
    this.child = { peer, exited, kill: () => child.kill('SIGKILL') };
    this.serve(peer);
    this.serveCalls(peer);
    void peer.closed.then(() => this.forget());
    return peer;
  }

  private serve(peer: Peer): void {
    peer.listen(relayMethods.busy, ({ busy }) => {
      this.busy = busy;
    });
    peer.handle(relayMethods.tokens, ({ tokens }) => {
      this.agents.setChatTokens(tokens);
      return {};
    });
    peer.listen(relayMethods.notice, ({ connection, call }) => {
      if (!connection) for (const browser of this.instances.all()) browser.peer.notify(methods.chatNotice, call);
      for (const [sender, number] of this.connections)
        if (number === connection) sender.notify(methods.chatNotice, call);
    });
    peer.handle(relayMethods.ask, async ({ instanceId, call }) => {
      const browser = await this.instances.find(instanceId);
      if (browser) return browser.peer.request(methods.chatAsk, call);
      throw new Problem('The browser is not connected.', 'Open it, and press Start in the Tabduct popup.');
    });
  }

  private forget(): void {
    this.child = undefined;
    this.busy = false;
    this.agents.setChatTokens([]);
    if (this.closing) return;
    for (const sender of this.connections.keys()) sender.notify(methods.chatNotice, { name: 'chat/lost', params: {} });
  }
}
