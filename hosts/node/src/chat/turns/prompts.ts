import { messageOf } from '../../../../../protocol/wire/errors.ts';
import { log } from '../../hub/notices.ts';
import type { PromptHooks, PromptRequest, TurnEnd } from '../services.ts';

type Hook<Name extends keyof PromptHooks> = Parameters<PromptHooks[Name]>[0];

export const commandOf = (text: string): { name: string; rest: string } | undefined => {
  const [, name, rest = ''] = /^\/([^\s/]+)(?:\s+(.*))?$/s.exec(text.trim()) ?? [];
  return name ? { name, rest } : undefined;
};

/** What other areas add to a prompt. */
export class Prompts implements PromptHooks {
  private readonly providers: Hook<'addContext'>[] = [];
  private readonly commands: Hook<'addCommand'>[] = [];
  private readonly listeners: Hook<'afterTurn'>[] = [];

  addContext(provide: Hook<'addContext'>): void {
    this.providers.push(provide);
  }

  addCommand(expand: Hook<'addCommand'>): void {
    this.commands.push(expand);
  }

  afterTurn(listener: Hook<'afterTurn'>): void {
    this.listeners.push(listener);
  }

  async context(request: PromptRequest): Promise<string[]> {
    return (await Promise.all(this.providers.map((provide) => provide(request)))).flat();
  }

  /** The text to send for the message. */
  async expand(request: PromptRequest): Promise<string> {
    const command = commandOf(request.text);
    if (!command) return request.text;
    for (const expand of this.commands) {
      const text = await expand(command.name, command.rest, request);
      if (text !== undefined) return text;
    }
    return request.text;
  }

  async finish(request: PromptRequest, said: string, end: TurnEnd): Promise<void> {
    for (const result of await Promise.allSettled(
      this.listeners.map(async (listener) => listener(request, said, end)),
    )) {
      if (result.status === 'rejected') log(`After a turn: ${messageOf(result.reason)}`);
    }
  }
}
