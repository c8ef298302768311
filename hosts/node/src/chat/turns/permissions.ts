import type { RequestPermissionOutcome, RequestPermissionRequest } from '@agentclientprotocol/sdk/unstable';
import type { ChatEntry, PermissionOption } from '../../../../../protocol/generated/chat-types.ts';
import { Problem } from '../../state/problem.ts';
import { contentOf, cut, isOwnTool, show } from '../acp/steps.ts';

/** Far more than a step shows: the user approves what they read. */
const SHOWN_CHARS = 50_000;

export interface Policy {
  allow: boolean;
  /** For what is not allowed by itself. */
  otherwise: 'ask' | 'deny';
}

interface Open {
  options: PermissionOption[];
  resolve(outcome: RequestPermissionOutcome): void;
}

const outcomeOf = (optionId: string | undefined): RequestPermissionOutcome =>
  optionId === undefined ? { outcome: 'cancelled' } : { outcome: 'selected', optionId };

/** The agent's own permission requests in one turn. They grant nothing in the browser. */
export class Permissions {
  private readonly open = new Map<string, Open>();
  private count = 0;

  constructor(
    private readonly turn: number,
    private readonly policy: () => Policy,
    private readonly record: (entry: ChatEntry) => void,
    private readonly onWaiting: (waiting: boolean) => void,
  ) {}

  async request(
    { toolCall, options: offered }: RequestPermissionRequest,
    server: string,
  ): Promise<RequestPermissionOutcome> {
    const options = offered.map(({ optionId, name, kind }) => ({ id: optionId, name, kind }));
    const allow = options.find(({ kind }) => kind === 'allow_once');
    if (allow && isOwnTool(toolCall, server)) return outcomeOf(allow.id);
    const id = `${this.turn}:${++this.count}`;
    const input = [show(toolCall.rawInput), contentOf(toolCall)].filter(Boolean).join('\n');
    const title = cut(toolCall.title ?? toolCall.name ?? 'A tool', SHOWN_CHARS);
    return new Promise((resolve) => {
      this.open.set(id, { options, resolve });
      this.record({ type: 'permission', id, title, input: input ? cut(input, SHOWN_CHARS) : undefined, options });
      this.review();
    });
  }

  /** Answers what the policy answers by itself. */
  review(): void {
    const { allow, otherwise } = this.policy();
    for (const [id, { options }] of this.open) {
      const optionFor = (wanted: PermissionOption['kind']): string | undefined =>
        options.find(({ kind }) => kind === wanted)?.id;
      // For this once: an "always" would outlive the setting in the agent's own files.
      const allowed = allow ? optionFor('allow_once') : undefined;
      if (allowed !== undefined || otherwise === 'deny') this.close(id, allowed ?? optionFor('reject_once'), true);
    }
    this.onWaiting(this.open.size > 0);
  }

  answer(id: string, optionId: string): void {
    if (!this.open.get(id)?.options.some((option) => option.id === optionId)) throw notOpen();
    this.close(id, optionId);
    this.onWaiting(this.open.size > 0);
  }

  /** ACP: a client that cancels a turn answers its open requests as cancelled. */
  cancelAll(): void {
    for (const id of this.open.keys()) this.close(id, undefined, true);
  }

  private close(id: string, optionId: string | undefined, auto?: true): void {
    const request = this.open.get(id);
    this.open.delete(id);
    this.record({ type: 'answer', id, optionId, auto });
    request?.resolve(outcomeOf(optionId));
  }
}

export const notOpen = (): Problem =>
  new Problem('That request is not open, or has no such option.', 'Look at the chat for what the agent asks now.');
