import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { EXTENSION_ID, PROTOCOL_VERSION } from '../../constants.ts';
import { declarations } from '../../generated/declarations.ts';
import type { CallParams, CallResult, HelloParams, HelloResult } from '../../generated/types.ts';
import { MAX_FRAME_TO_EXTENSION } from '../../wire/limits.ts';
import { methods } from '../../wire/methods.ts';
import { within } from '../check.ts';
import { textResult } from '../results.ts';
import { type Answer, type Incoming, resultOf, Wire, type WireOptions } from '../wire.ts';

/** Clause 4.1. */
const HELLO_MS = 30_000;
const KEPT_STDERR = 1000;
const HAS_GROUPS = process.platform !== 'win32';

/** The host command could not be started at all, so no check means anything. */
export class LaunchFailed extends Error {}

/** One launch of the host, with the runner in the extension's place. It answers every call at once until told not to. */
export class Browser {
  readonly wire: Wire;
  stderr = '';
  /** Resolves once no hello is open. */
  greeted: Promise<unknown> = Promise.resolve();
  /** The tabs that `tabs/visible` gives. */
  visible: string[] = [];
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly exited: Promise<unknown>;

  constructor(
    readonly id: string,
    [program = '', ...args]: string[],
    env: NodeJS.ProcessEnv,
    private readonly options: Omit<WireOptions, 'maxFrameBytes'>,
  ) {
    // In a group of its own, so that a wrapper script's children can be ended with it.
    this.child = spawn(program, [...args, `chrome-extension://${EXTENSION_ID}/`], { env, detached: HAS_GROUPS });
    this.exited = new Promise((resolve) => this.child.on('exit', resolve).on('error', resolve));
    this.child.on('error', ({ message }) => options.onViolation(new LaunchFailed(`Cannot run the host: ${message}`)));
    this.child.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.stderr = (this.stderr + text).slice(-KEPT_STDERR);
    });
    this.wire = new Wire(this.child.stdout, this.child.stdin, { ...options, maxFrameBytes: MAX_FRAME_TO_EXTENSION });
    this.wire.responders
      .set(methods.ping.name, () => ({ result: {} }))
      .set(methods.control.name, () => ({ result: {} }))
      .set(methods.summarize.name, () => ({ result: { tabs: [], silent: true } }))
      .set(methods.visibleTabs.name, () => ({
        result: { tabs: this.visible.map((tabId) => ({ tabId, line: `Line of ${tabId}` })) },
      }));
    this.answerCalls(textResult(`Answer from ${id}`));
  }

  get label(): string {
    return `Profile ${this.id.toUpperCase()}`;
  }

  get calls(): CallParams[] {
    return this.wire.received(methods.call);
  }

  private helloParams(): HelloParams {
    return {
      protocolVersion: PROTOCOL_VERSION,
      version: '0.0.0',
      instanceId: this.id,
      label: this.label,
      tools: Object.keys(declarations),
      capabilities: ['control', 'files'],
    };
  }

  /** A change to undefined leaves that field out. */
  tryHello(changes: object = {}): Promise<Answer> {
    const answer = this.wire.ask(methods.hello.name, { ...this.helloParams(), ...changes }, HELLO_MS);
    this.greeted = answer.catch(() => {});
    return answer;
  }

  async hello(changes: object = {}): Promise<HelloResult> {
    return resultOf(methods.hello, await this.tryHello(changes));
  }

  answerCalls(result: CallResult): void {
    this.wire.responders.set(methods.call.name, () => ({ result }));
  }

  /** Leaves calls open, for the check to answer. */
  holdCalls(): void {
    this.wire.responders.delete(methods.call.name);
  }

  nextCall(): Promise<Incoming<CallParams>> {
    return this.wire.next(methods.call);
  }

  /** Answers nothing from now on, like a worker that hangs. */
  hang(): void {
    this.wire.responders.clear();
  }

  /** Closes the host's stdin, as a browser does, and waits for it to exit. */
  async quit(): Promise<void> {
    this.wire.end();
    await within(this.options.patienceMs, 'the host to exit after its stdin ended', this.exited);
  }

  async kill(): Promise<void> {
    const { pid } = this.child;
    try {
      if (pid && HAS_GROUPS) process.kill(-pid, 'SIGKILL');
      else this.child.kill('SIGKILL');
    } catch {
      // The group is empty.
    }
    await this.exited;
    for (const stream of this.child.stdio) stream?.destroy();
  }
}
