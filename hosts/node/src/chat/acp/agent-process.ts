import type { ChildProcess } from 'node:child_process';
import { PassThrough, Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import * as acp from '@agentclientprotocol/sdk/unstable';
import spawn from 'cross-spawn';
import { SERVER_NAME } from '../../../../../protocol/client-snippets.ts';
import { messageOf } from '../../../../../protocol/wire/errors.ts';
import { isRecord } from '../../../../../protocol/wire/json.ts';
import { configuredPort, endpointAt } from '../../state/home.ts';
import { Problem } from '../../state/problem.ts';
import { newSecret } from '../../state/tokens.ts';
import { VERSION } from '../../state/version.ts';
import type { AgentCatalog, AgentFacts } from '../agents/catalog.ts';
import type { FoundAgent } from '../agents/definitions.ts';
import { agentEnv, envFilePath, readEnvFile } from '../agents/environment.ts';
import { BUILTIN } from '../agents/known.ts';
import type { Reach } from '../agents/process-tree.ts';
import { adopt } from '../agents/processes.ts';
import { isRemote, withTunnel } from '../agents/remote.ts';
import { Secrets } from './secrets.ts';
import { signInMethods } from './sign-in.ts';

/** A first start may download the agent. */
export const START_MS = 90_000;
const LAST_WORDS_MS = 300;
const STDERR_CHARS = 1500;

const CONTINUE = 'Continue in the side panel, with this agent or another.';
/** It does not quote the command, which may hold a key. */
const CHECK_COMMAND = 'Check in a terminal that its command in `tabduct agent list` starts an ACP agent.';
const AUTH_REQUIRED = -32000;

export const needsSignIn = (error: unknown): boolean =>
  error instanceof acp.RequestError && error.code === AUTH_REQUIRED;

export interface ProcessOptions {
  home: string;
  agent: FoundAgent;
  agents: AgentCatalog;
  cwd: string;
  reach: Reach;
}

/** One running agent, and the ACP connection to it. */
export class AgentProcess {
  readonly acp: acp.ClientContext;
  /** The hub's endpoint, as this agent reaches it. */
  readonly endpoint: string;
  /** The token of this process alone. */
  readonly secret = newSecret();
  /** Resolves when the connection has ended, for whatever reason. */
  readonly closed: Promise<void>;
  readonly secrets: Secrets;
  capabilities: acp.AgentCapabilities = {};
  /** The name that `tabduct connect` uses too, so that the session's server takes the place of that one. */
  serverName: string = SERVER_NAME;
  onUpdate: (notification: acp.SessionNotification) => void = () => {};
  onPermission: (request: acp.RequestPermissionRequest) => Promise<acp.RequestPermissionOutcome> = async () => ({
    outcome: 'cancelled',
  });
  private readonly connection: acp.ClientConnection;
  private readonly endTree: () => Promise<void>;
  private readonly exit: Promise<string>;
  /** Resolves when it has ended and all that it wrote has been read. */
  private readonly drained: Promise<unknown>;
  private initialized = false;
  /** The end of its standard error, and of its standard output until it has answered in ACP. */
  private written = '';

  constructor(readonly options: ProcessOptions) {
    const { home, agent, cwd, reach } = options;
    const port = configuredPort();
    const route = isRemote(agent) ? withTunnel(agent.command, port) : { command: agent.command, port };
    const [program = '', ...args] = route.command;
    this.endpoint = endpointAt(route.port);
    // A group of its own lets one signal reach its children. On Windows that would open a console.
    const detached = process.platform !== 'win32';
    const fromFile = readEnvFile(home);
    const env = agentEnv(agent, fromFile, cwd);
    this.secrets = new Secrets({ ...env, FILE_KEY: fromFile.TABDUCT_OPENAI_API_KEY, TABDUCT_CHAT_TOKEN: this.secret });
    const child = spawn(program, args, { cwd, env, detached, windowsHide: true });
    this.endTree = child.pid ? adopt(child.pid, reach) : async () => {};
    this.exit = this.watch(child);
    this.drained = new Promise((resolve) => child.on('close', resolve));
    this.connection = this.connect(child);
    this.acp = this.connection.agent;
    this.closed = this.connection.closed;
    // A child of the agent may hold its output open. Once they are gone too, what it wrote last has been read.
    void this.exit
      .then(this.endTree)
      .then(() => sleep(LAST_WORDS_MS, undefined, { ref: false }))
      .then(() => this.end());
  }

  get isAlive(): boolean {
    return !this.connection.signal.aborted;
  }

  async initialize(): Promise<void> {
    const request = this.acp.request('initialize', {
      protocolVersion: acp.PROTOCOL_VERSION,
      clientInfo: { name: 'tabduct', title: 'Tabduct', version: VERSION },
      clientCapabilities: { auth: { terminal: true }, session: { notices: {} } },
    });
    const { protocolVersion, agentCapabilities, agentInfo, authMethods } = await this.within(START_MS, request);
    const { agent } = this.options;
    if (protocolVersion !== acp.PROTOCOL_VERSION) {
      const cause = `${agent.title} speaks ACP ${protocolVersion}, and Tabduct speaks ${acp.PROTOCOL_VERSION}.`;
      throw new Problem(cause, 'Update the older of the two.');
    }
    this.initialized = true;
    this.capabilities = agentCapabilities ?? {};
    // Codex's adapter drops a session's server that has the name of one in its config, as after `tabduct connect`.
    if (/codex/i.test(agentInfo?.name ?? '')) this.serverName = `${SERVER_NAME}_chat`;
    this.learn({ signIn: signInMethods(agent, authMethods ?? []) });
  }

  learn(facts: AgentFacts): void {
    this.options.agents.learn(this.options.agent, facts);
  }

  /** Rejects with a Problem if the agent takes longer. */
  within<T>(ms: number, request: Promise<T>): Promise<T> {
    let timer: NodeJS.Timeout;
    const late = new Promise<never>((_, reject) => {
      const cause = `${this.options.agent.title} did not answer within ${ms / 1000} s.`;
      timer = setTimeout(() => reject(new Problem(`${cause}${this.lastWords()}`, CHECK_COMMAND)), ms);
    });
    return Promise.race([request, late]).finally(() => clearTimeout(timer));
  }

  /** Why a request failed, and what the user can do. */
  async explain(error: unknown): Promise<Problem> {
    if (error instanceof Problem) return error;
    const { agent, home } = this.options;
    if (!this.isAlive && !(error instanceof acp.RequestError)) {
      if (error instanceof Error && error.name === 'MessageTooLargeError')
        return new Problem(`${agent.title} sent a message of more than 32 MiB.`, CONTINUE);
      await Promise.race([this.drained, sleep(LAST_WORDS_MS)]);
      const how = await Promise.race([this.exit, 'closed its connection']);
      return new Problem(`${agent.title} ${how}.${this.lastWords()}`, this.initialized ? CONTINUE : CHECK_COMMAND);
    }
    const data = error instanceof acp.RequestError && isRecord(error.data) ? error.data : {};
    const detail = [data.details, data.message].find((text) => typeof text === 'string');
    const said = this.secrets.hide([messageOf(error), detail].filter(Boolean).join(': ')).slice(0, STDERR_CHARS);
    // The built-in agent's errors name their own fix.
    if (agent.name === BUILTIN) return new Problem(said, '');
    const fix = needsSignIn(error)
      ? `Sign in from the side panel, or put its key in ${envFilePath(home)}.`
      : 'Try again, or continue with another agent.';
    return new Problem(`${agent.title}: ${said}`, fix);
  }

  /** The tree goes first: an agent that saw its input end would exit, and its children could no longer be found. */
  async end(): Promise<void> {
    await this.endTree();
    this.connection.close();
  }

  private connect({ stdin, stdout }: ChildProcess): acp.ClientConnection {
    if (!stdin || !stdout) throw new Problem('The agent could not be started.', 'Close some programs, and try again.');
    // A failed write would end the connection before the agent's last words were read. The end of its output does that.
    const input = new PassThrough();
    input.pipe(stdin).on('error', () => {});
    return acp
      .client({ name: 'tabduct' })
      .onNotification('session/update', ({ params }) => this.onUpdate(params))
      .onRequest('session/request_permission', async ({ params }) => ({ outcome: await this.onPermission(params) }))
      .connect(acp.ndJsonStream(Writable.toWeb(input), Readable.toWeb(stdout) as ReadableStream<Uint8Array>));
  }

  /** Resolves with how the process ended, as the rest of a sentence. */
  private watch(child: ChildProcess): Promise<string> {
    const keep = (text: string): void => {
      this.written = (this.written + text).slice(-4 * STDERR_CHARS);
    };
    child.stderr?.setEncoding('utf8').on('data', keep);
    // A program that is no ACP agent, or wants a login first, often says so there.
    child.stdout?.on('data', (bytes: Buffer) => {
      if (!this.initialized && !bytes.includes('"jsonrpc"')) keep(bytes.toString());
    });
    return new Promise((resolve) => {
      child.on('error', (error) => resolve(`could not be started (${error.message})`));
      child.on('exit', (code, signal) => resolve(signal ? `was ended by ${signal}` : `exited with code ${code}`));
    });
  }

  private lastWords(): string {
    const words = this.secrets.hide(stripVTControlCharacters(this.written)).trim().slice(-STDERR_CHARS);
    return words && ` It wrote:\n${words}`;
  }
}
