import { EventEmitter, once } from 'node:events';
import { CALL_DEADLINE_MS, PROTOCOL_VERSION } from '../../constants.ts';
import type { CallResult, HelloParams } from '../../generated/types.ts';
import { WireCode } from '../../wire/errors.ts';
import { MAX_FRAME_TO_HOST } from '../../wire/limits.ts';
import { methods } from '../../wire/methods.ts';
import { background, expect, within } from '../check.ts';
import { type Answer, resultOf, Wire } from '../wire.ts';
import type { Subject, SubjectTab } from './subject.ts';

export const AGENT = { id: 'a1', name: 'conformance' };
export const WELCOME = {
  protocolVersion: PROTOCOL_VERSION,
  version: '0.0.0',
  // Only shown in the popup: the extension never connects to it.
  endpoint: 'http://127.0.0.1:9/mcp',
  token: 'not-a-token',
  capabilities: ['control'],
  agents: [AGENT],
};
export const PAGE_TEXT = 'Marmalade ledger';
const PAGE = `<title>${PAGE_TEXT}</title><script>clicks = 0</script>
  <button id="count" onclick="clicks++">Count</button> <button id="other">Other</button>
  <input id="note" aria-label="Note"> <input id="file" type="file" aria-label="File">`;

export interface Launch {
  wire: Wire;
  hello: HelloParams;
  accepted: boolean;
}

/** The host, as the extension under test sees it. */
export class ExtensionStage {
  readonly launches: Launch[] = [];
  /** Answers for the next hellos, after which the extension has to leave. */
  readonly refusals: Answer[] = [];
  /** Results for the next hellos that are accepted, in place of WELCOME. */
  readonly greetings: object[] = [];
  onViolation: (fault: Error) => void = () => {};
  private readonly events = new EventEmitter();

  constructor(
    readonly subject: Subject,
    readonly patienceMs: number,
  ) {
    subject.onLaunch((input, output) => {
      const onViolation = (fault: Error): void => this.onViolation(fault);
      background(this.greet(new Wire(input, output, { maxFrameBytes: MAX_FRAME_TO_HOST, patienceMs, onViolation })));
    });
  }

  get current(): Launch {
    const launch = this.launches.findLast(({ accepted }) => accepted);
    expect(launch, 'The extension has not connected.');
    return launch;
  }

  get wire(): Wire {
    return this.current.wire;
  }

  /** Refuses the extension's attempt to join by itself, then presses Start. */
  async start(): Promise<void> {
    await this.until(() => this.launches.length > 0, 'the extension to launch the host');
    await this.subject.pressStart();
  }

  /** Ends the connection, and waits until the extension has made a new one. */
  async reconnect(): Promise<void> {
    const before = this.current;
    before.wire.end();
    await this.until(() => this.current !== before, 'the extension to launch the host again');
    await this.wire.ask(methods.ping.name, {});
  }

  /** A page with the buttons #count and #other, and the fields #note and #file. */
  open(): Promise<SubjectTab> {
    return this.subject.open(PAGE);
  }

  async openShared(options?: Parameters<SubjectTab['share']>[0]): Promise<SubjectTab> {
    const tab = await this.open();
    await tab.share(options);
    return tab;
  }

  /** `extra` adds to the params of tool/call, or overrides them. */
  begin(tool: string, args: object, extra: object = {}): { id: number; result: Promise<CallResult> } {
    const { wire } = this;
    const id = wire.newId();
    const params = { tool, arguments: args, agent: AGENT, deadline: Date.now() + CALL_DEADLINE_MS, ...extra };
    wire.send({ id, method: methods.call.name, params });
    return { id, result: background(wire.answerTo(id, tool).then((answer) => resultOf(methods.call, answer))) };
  }

  call(tool: string, args: object = {}, extra: object = {}): Promise<CallResult> {
    return this.begin(tool, args, extra).result;
  }

  private async greet(wire: Wire): Promise<void> {
    const { id, params: hello } = await wire.next(methods.hello);
    const notStarted = { error: { code: WireCode.notStarted, message: 'Start was not pressed.' } };
    const refusal = hello.autoJoin ? notStarted : this.refusals.shift();
    wire.send({ id, ...(refusal ?? { result: this.greetings.shift() ?? WELCOME }) });
    this.launches.push({ wire, hello, accepted: !refusal });
    this.events.emit('launch');
  }

  private async until(holds: () => boolean, what: string): Promise<void> {
    while (!holds()) await within(this.patienceMs, what, once(this.events, 'launch'));
  }
}
