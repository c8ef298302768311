import type { ChatEvent, EndReason } from '../../../../../protocol/generated/chat-types.ts';
import { quote, untrusted } from '../../../../../protocol/untrusted.ts';
import { settle } from '../history/entries.ts';

const MAX_STEPS = 30;
const MAX_ANSWER = 40_000;

const ENDS: Record<EndReason, string> = {
  done: 'done. If its answer is a question, reply with update_task.',
  stopped: 'stopped.',
  steered: 'stopped.',
  limit: 'failed: the agent ran out of tokens or steps.',
  refused: 'failed: the agent refused.',
  sign_in: 'failed: the user has to sign in to the agent.',
  failed: 'failed.',
  crashed: 'failed: the agent crashed.',
};

export const describeEnd = (reason: EndReason | undefined): string => ENDS[reason ?? 'failed'];

/** An agent may well answer first, and then close its tab. */
function lastWords(turn: ChatEvent[]): string {
  const passages = [''];
  for (const event of turn) {
    if (event.type === 'step') passages.unshift('');
    if (event.type === 'text') passages[0] += event.text;
  }
  return passages.map((text) => text.trim()).find(Boolean) ?? '';
}

/** The steps after `after`, and once the last turn has ended, its answer. */
export function describeWork(events: ChatEvent[], after: number): string {
  const log = settle(events);
  const changed = new Set(events.flatMap((event) => (event.type === 'step' && event.seq > after ? event.id : [])));
  const steps = log.flatMap((event) => {
    if (event.type === 'permission' && event.seq > after) return `- not allowed in a task: ${quote(event.title, 120)}`;
    return event.type === 'step' && changed.has(event.id)
      ? `- ${event.status ?? 'pending'}: ${quote(event.title ?? '', 120)}`
      : [];
  });
  const left = steps.length > MAX_STEPS ? [`(${steps.length - MAX_STEPS} earlier steps)`] : [];
  const turn = log.slice(log.findLastIndex(({ type }) => type === 'message') + 1);
  const end = turn.find((event) => event.type === 'end');
  const said = end ? lastWords(turn) : '';
  const answer = said.length > MAX_ANSWER ? `${said.slice(0, MAX_ANSWER)}… (the rest is in the user's history)` : said;
  const lines = [...left, ...steps.slice(-MAX_STEPS), answer, end?.message, end?.fix].filter(Boolean);
  // The agent has read pages, and may repeat what they told it to.
  return lines.length > 0 ? untrusted(lines.join('\n').toWellFormed()) : '';
}
