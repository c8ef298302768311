import type { ContentBlock, PromptResponse, StopReason } from '@agentclientprotocol/sdk/unstable';
import { Problem } from '../state/problem.ts';
import { Conversation, tokensIn } from './conversation.ts';
import { type Answer, ask } from './models/ask.ts';
import { ModelFailure } from './models/failure.ts';
import { type Model, modelKey } from './models/providers.ts';
import { withRetries } from './models/retry.ts';
import type { ModelSettings } from './models/settings.ts';
import type { Options } from './options.ts';
import { systemPrompt, toUserParts } from './prompt.ts';
import type { Reporter } from './reporter.ts';
import { notRun, ToolRunner } from './tool-runner.ts';
import type { Toolbox } from './toolbox.ts';

const PATIENCE = { attempts: 7, longestWaitMs: 2 * 60_000 };
/** Replies in a row that were cut off or held only malformed calls. */
const MAX_WASTED = 3;
const GO_ON = '[Your reply was cut off at the output limit. Go on from exactly where it stopped.]';

/** One ACP session: asks the model, runs its calls, and asks again until it has no more. */
export class Session {
  private readonly conversation = new Conversation();
  private readonly runner: ToolRunner;
  private readonly system: string;
  /** The tokens that every request spends on the system prompt and the tools. */
  private readonly overhead: number;
  private lastModel?: string;
  private stopper = new AbortController();
  private turn: Promise<unknown> = Promise.resolve();

  constructor(
    readonly options: Options,
    private readonly settings: ModelSettings,
    private readonly toolbox: Toolbox,
    private readonly reporter: Reporter,
  ) {
    this.runner = new ToolRunner(toolbox, reporter);
    this.system = systemPrompt(toolbox.instructions);
    this.overhead = tokensIn([this.system, toolbox.declared]);
  }

  /** A prompt in mid-turn stops that turn first. */
  prompt(blocks: ContentBlock[]): Promise<PromptResponse> {
    this.stop();
    this.stopper = new AbortController();
    const { signal } = this.stopper;
    const turn = this.turn.then(async () => {
      this.reporter.startTurn();
      const stopReason = await this.work(blocks, signal).catch((error: unknown): StopReason => {
        if (!signal.aborted) throw error;
        return 'cancelled';
      });
      return { stopReason, usage: this.reporter.usage };
    });
    this.turn = turn.catch(() => {});
    return turn;
  }

  stop(): void {
    this.stopper.abort();
  }

  private async work(blocks: ContentBlock[], signal: AbortSignal): Promise<StopReason> {
    const { conversation, reporter } = this;
    const model = this.options.model();
    if (this.lastModel !== modelKey(model)) conversation.forgetThinking();
    this.lastModel = modelKey(model);
    conversation.add({ user: toUserParts(blocks) });
    for (const fault of this.toolbox.faults.splice(0)) reporter.warn(fault);

    const { maxSteps } = this.settings.choices();
    for (let step = 0, wasted = 0; step < maxSteps; step++) {
      signal.throwIfAborted();
      const answer = await this.nextAnswer(model, signal);
      const { message, text, calls, finish } = answer;
      reporter.count(answer, this.overhead + conversation.tokens(), model.contextSize);
      if (finish === 'content-filter') return 'refusal';
      if (message) conversation.add({ reply: message });

      if (finish === 'length') {
        const outcomes = calls.map((call) => notRun(call, 'your reply was cut off at the output limit. Send less.'));
        conversation.add(calls.length > 0 ? { outcomes } : { user: [{ type: 'text', text: GO_ON }] });
        if (++wasted < MAX_WASTED) continue;
        reporter.warn("The reply was cut off at the model's output limit.");
        return 'max_tokens';
      }
      if (calls.length === 0 && step === 0 && !text.trim()) {
        throw new Problem(`${model.name} sent an empty reply.`, 'Try again, or choose another model.');
      }
      if (calls.length === 0) return 'end_turn';

      conversation.add({ outcomes: await this.runner.run(calls, signal) });
      wasted = calls.every((call) => this.runner.isMalformed(call)) ? wasted + 1 : 0;
      if (wasted === MAX_WASTED) {
        throw new Problem(`${model.name} keeps sending malformed tool calls.`, 'Choose a model that can use tools.');
      }
    }
    signal.throwIfAborted();
    reporter.warn(`Paused at the budget of ${maxSteps} steps. Send a message to go on.`);
    return 'max_turn_requests';
  }

  /** A retry repeats only the request. Calls run after a whole reply, so none can run twice. */
  private async nextAnswer(model: Model, signal: AbortSignal): Promise<Answer> {
    const { conversation, reporter } = this;
    conversation.tidy(model, model.contextSize - this.overhead);
    const during = async (wait: Promise<void>, { message }: ModelFailure, ms: number): Promise<void> => {
      const step = reporter.startStep({
        title: `${message} Trying again in ${Math.ceil(ms / 1000)} s.`,
        kind: 'other',
      });
      await wait.finally(() => reporter.endStep(step, { isError: signal.aborted }));
    };
    for (;;) {
      try {
        return await withRetries(() => this.request(model, signal), { ...PATIENCE, signal, during });
      } catch (error) {
        const kind = error instanceof ModelFailure && error.kind;
        if (kind === 'no_images' && conversation.dropImages())
          reporter.warn(`${model.name} did not accept the images or PDFs.`);
        else if (kind !== 'too_long' || !conversation.shrink(model)) throw error;
      }
    }
  }

  private async request(model: Model, signal: AbortSignal): Promise<Answer> {
    const { conversation, reporter } = this;
    // Other providers refuse a request that is too long. Ollama would drop its start, and the task with it.
    if (model.account.provider === 'ollama' && this.overhead + conversation.tokens() > model.contextSize) {
      const fix = 'Start a new chat, or raise the context size under Models.';
      throw new ModelFailure(`The chat does not fit in ${model.contextSize} tokens.`, fix, 'too_long');
    }
    let said = '';
    try {
      return await ask({
        model,
        effort: this.options.effort,
        system: this.system,
        messages: conversation.messagesFor(model),
        tools: this.toolbox.declared,
        signal,
        onThought: (text) => reporter.think(text),
        onText(text) {
          said += text;
          reporter.say(text);
        },
      });
    } catch (error) {
      // The user's next message may be about what they saw.
      if (signal.aborted) conversation.add({ reply: { role: 'assistant', content: [{ type: 'text', text: said }] } });
      throw error;
    }
  }
}
