import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { HelloResult } from '../../generated/types.ts';
import { methods } from '../../wire/methods.ts';
import { background, expect, expectEqual, Skip } from '../check.ts';
import { Agent, type Era, INITIALIZE, post, type RawReply } from './agent.ts';
import { Browser } from './browser.ts';
import { becomesFree, isListening, unusedPort } from './ports.ts';

export interface StageOptions {
  command: string[];
  /** How long to wait for anything that should happen at once. */
  patienceMs: number;
  /** Whether a check may wait out a call's whole deadline. */
  slow?: boolean;
  /** Default: this process's. */
  env?: NodeJS.ProcessEnv;
}

/** A state folder and a port for one check, and whatever the check starts on them. */
export class Stage {
  /** Rejects when the host breaks the framing. */
  readonly violation: Promise<never>;
  private onViolation: (fault: Error) => void = () => {};
  private readonly browsers: Browser[] = [];
  private readonly agents: Agent[] = [];
  private readonly neighbours: Stage[] = [];
  private greeting?: HelloResult;
  private closed = false;

  private constructor(
    readonly options: StageOptions,
    /** For the check's own files. */
    readonly dir: string,
    readonly port: number,
  ) {
    this.violation = background(new Promise((_, reject) => (this.onViolation = reject)));
  }

  static async create(options: StageOptions): Promise<Stage> {
    return new Stage(options, await realpath(await mkdtemp(join(tmpdir(), 'tabduct-'))), await unusedPort());
  }

  get home(): string {
    return join(this.dir, 'state');
  }

  /** The result of the latest `join`. */
  get hello(): HelloResult {
    expect(this.greeting, 'No browser has joined.');
    return this.greeting;
  }

  get stderr(): string {
    return this.browsers.map(({ stderr }) => stderr).join('');
  }

  /** Another folder and port, which end with this stage. */
  async neighbour(): Promise<Stage> {
    const stage = await Stage.create(this.options);
    this.neighbours.push(stage);
    if (this.closed) await stage.close();
    return stage;
  }

  launch(id = 'aa'): Browser {
    expect(!this.closed, 'The check has ended.');
    return this.spawn(id);
  }

  /** Launches the host and says hello. */
  async join(id = 'aa', changes: object = {}): Promise<Browser> {
    const browser = this.launch(id);
    await this.greet(browser, changes);
    return browser;
  }

  async greet(browser: Browser, changes: object = {}): Promise<HelloResult> {
    const hello = await browser.hello(changes);
    // Checked here, so that the runner sends nothing to any other address.
    expectEqual(hello.endpoint, `http://127.0.0.1:${this.port}/mcp`, 'The endpoint');
    this.greeting = hello;
    return hello;
  }

  async agent(era: Era = '2026', name = 'conformance'): Promise<Agent> {
    const agent = await Agent.connect(this.hello, era, name, this.options.patienceMs);
    this.agents.push(agent);
    if (this.closed) await agent.close();
    return agent;
  }

  post(headers: Record<string, string | undefined> = {}, body = INITIALIZE): Promise<RawReply> {
    return post(this.hello, headers, body, this.options.patienceMs);
  }

  offers(capability: string): boolean {
    return this.hello.capabilities?.includes(capability) ?? false;
  }

  needs(capability: string): void {
    if (!this.offers(capability)) throw new Skip(`The host does not offer ${capability}.`);
  }

  /** Ends the host as clauses 1.4, 1.5 and 10.1 allow, and waits until the port is free. */
  async stopHost(browser: Browser): Promise<void> {
    if (this.offers('restart')) await browser.wire.request(methods.restart, {});
    await browser.quit();
    const way = this.offers('restart') ? 'host/restart' : 'the host exited, and it does not offer restart';
    expect(await becomesFree(this.port, this.options.patienceMs), `Port ${this.port} is still served after ${way}.`);
  }

  /** Throws if something of the host is left running. */
  async close(): Promise<void> {
    this.closed = true;
    try {
      await Promise.all([...this.agents, ...this.neighbours].map((each) => each.close()));
      // A hub that is still starting would slip past the next line.
      await Promise.all(this.browsers.map(({ greeted }) => greeted));
      if (await isListening(this.port)) await this.askToRestart().catch(() => {});
      await Promise.all(this.browsers.map((browser) => browser.kill()));
      const isFree = await becomesFree(this.port, this.options.patienceMs);
      expect(isFree, `A process of the host is still listening on port ${this.port} (clause 1.5). End it yourself.`);
    } finally {
      await rm(this.dir, { recursive: true, force: true, maxRetries: 10 });
    }
  }

  /** The check may have left no connection that works, so a new one is the last resort. */
  private async askToRestart(): Promise<void> {
    if (this.greeting && !this.offers('restart')) return;
    for (const { wire } of this.browsers) {
      const answer = wire.isOpen && (await wire.ask(methods.restart.name, {}).catch(() => undefined));
      if (answer && !answer.error) return wire.ended();
    }
    const last = this.spawn('zz');
    await last.hello();
    await last.wire.request(methods.restart, {});
    await last.wire.ended();
  }

  private spawn(id: string): Browser {
    const { command, patienceMs, env = process.env } = this.options;
    const own = { ...env, TABDUCT_HOME: this.home, TABDUCT_PORT: String(this.port) };
    const browser = new Browser(id, command, own, { patienceMs, onViolation: this.onViolation });
    this.browsers.push(browser);
    return browser;
  }
}
