import { createInterface, type Interface } from 'node:readline';
import type { ChatEvent } from '../../../../protocol/generated/chat-types.ts';
import { harmless, writeLine } from '../call/output.ts';
import type { EntryOf } from '../chat/history/entries.ts';
import { oneLine } from '../chat/history/export.ts';

/** Shows a task: the answer on standard output, and all else on standard error. */
export class Terminal {
  started = false;
  onAnswer: (id: string, optionId: string) => void = () => {};
  private midLine = false;
  private readonly titles = new Map<string, string>();
  /** Those that are open, oldest first. Only the oldest is asked. */
  private requests: EntryOf<'permission'>[] = [];
  private asked?: string;
  private input?: Interface;

  constructor(
    private readonly json: boolean,
    readonly canAsk: boolean,
  ) {}

  show(event: ChatEvent): void {
    this.started = true;
    if (this.json) writeLine(process.stdout, JSON.stringify(event));
    else this.print(event);
    if (event.type === 'permission') this.requests.push(event);
    if (event.type === 'answer') this.requests = this.requests.filter(({ id }) => id !== event.id);
    if (this.canAsk) this.ask();
  }

  fail(text: string): undefined {
    this.aside(`tabduct: ${text}`);
  }

  close(): void {
    this.endLine();
    this.input?.close();
  }

  private print(event: ChatEvent): void {
    if (event.type === 'text') {
      process.stdout.write(harmless(event.text));
      this.midLine = !event.text.endsWith('\n');
    } else if (event.type === 'step') {
      const title = (event.title && oneLine(event.title)) ?? this.titles.get(event.id) ?? 'A step';
      if (!this.titles.has(event.id)) this.aside(`· ${title}`);
      this.titles.set(event.id, title);
      if (event.status === 'failed')
        this.aside(`· ${title} failed${event.output ? `: ${event.output.split('\n', 1)[0]}` : '.'}`);
    } else if (event.type === 'answer' && event.auto && !this.canAsk) {
      const request = this.requests.find(({ id }) => id === event.id);
      const kind = request?.options.find(({ id }) => id === event.optionId)?.kind;
      const why = request?.options.some((option) => option.kind === 'allow_once')
        ? 'there is no terminal to ask (--yes allows it)'
        : 'the agent offers no way to allow it just once';
      if (request && kind !== 'allow_once') this.aside(`· Denied, as ${why}: ${oneLine(request.title)}`);
    } else if (event.type === 'note') this.aside(`· ${event.text}`);
  }

  private ask(): void {
    const [request] = this.requests;
    if (!request || request.id === this.asked) return;
    this.asked = request.id;
    const choices = request.options.map(({ name }, index) => `${index + 1} ${name}`).join(', ');
    this.aside(
      [`The agent asks: ${request.title}`, request.input, `Type a number: ${choices}`].filter(Boolean).join('\n'),
    );
    this.input ??= createInterface({ input: process.stdin, terminal: false }).on('line', (line) => this.take(line));
  }

  private take(line: string): void {
    const request = this.requests.find(({ id }) => id === this.asked);
    const option = request?.options[Number(line) - 1];
    if (request && option) this.onAnswer(request.id, option.id);
    else if (request) this.aside(`Type a number from 1 to ${request.options.length}.`);
  }

  private aside(text: string): void {
    this.endLine();
    writeLine(process.stderr, text);
  }

  private endLine(): void {
    if (this.midLine) process.stdout.write('\n');
    this.midLine = false;
  }
}
