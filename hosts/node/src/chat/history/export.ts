import type { ChatResult } from '../../../../../protocol/chat.ts';
import type { ChatEvent, ChatInfo, EndReason } from '../../../../../protocol/generated/chat-types.ts';
import { settle } from './entries.ts';

export const ENDINGS: Record<EndReason, string> = {
  done: '',
  stopped: 'The task was stopped.',
  steered: 'A new message interrupted the task.',
  limit: 'The agent reached its limit.',
  refused: 'The agent refused.',
  sign_in: 'The agent needs a sign-in.',
  failed: 'The agent failed.',
  crashed: 'The agent ended in mid-task.',
};

export function exportChat(
  info: ChatInfo,
  events: ChatEvent[],
  format: 'markdown' | 'json',
): ChatResult<'chats/export'> {
  const words = info.title.match(/[\p{L}\p{N}]+/gu)?.slice(0, 6) ?? [];
  const name = ['tabduct', new Date(info.created).toISOString().slice(0, 10), ...words].join('-').toLowerCase();
  if (format === 'markdown') return { fileName: `${name}.md`, text: toMarkdown(info, events) };
  return {
    fileName: `${name}.json`,
    text: `${JSON.stringify({ version: 1, info, events: settle(events) }, null, 2)}\n`,
  };
}

export function toMarkdown(info: ChatInfo, events: ChatEvent[]): string {
  const options = new Map<string, string>();
  const blocks = [`# ${plain(info.title)}`];
  let page: string | undefined;
  for (const event of settle(events)) {
    if (event.type === 'message') {
      const at =
        event.page && event.page.url !== page ? [`Page: ${plain(event.page.title)} ${code(event.page.url)}`] : [];
      const files = (event.attachments ?? []).map(({ name }) => `Attached: ${code(name)}`);
      blocks.push('## User', ...at, event.text, ...files, `## ${plain(event.agent)}`);
      page = event.page?.url;
    } else if (event.type === 'permission') {
      for (const { id, name } of event.options) options.set(id, name);
      blocks.push(`- Asked for permission: ${code(event.title)}`);
    } else if (event.type === 'answer') {
      blocks.push(
        `- ${event.auto ? 'Answered automatically' : 'Answered'}: ${plain(options.get(event.optionId ?? '') ?? 'cancelled')}`,
      );
    } else blocks.push(block(event));
  }
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

function block(event: ChatEvent): string {
  switch (event.type) {
    case 'text':
      return event.text.trim();
    case 'plan':
      return event.entries
        .map(({ text, status }) => `- [${status === 'completed' ? 'x' : ' '}] ${plain(text)}`)
        .join('\n');
    case 'step':
      return `- ${code([event.title, event.input].filter(Boolean).join(' '))} (${event.status})`;
    case 'handover':
      return `_${plain(event.from)} handed over to ${plain(event.to)}._`;
    case 'note':
      return `_${plain(event.text)}_`;
    case 'end':
      return event.reason === 'done'
        ? ''
        : `_${plain([ENDINGS[event.reason], event.message].filter(Boolean).join(' '))}_`;
    default:
      return '';
  }
}

export const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();

/** Text from a page stays text: a title cannot bring an image or a link into the file. */
const plain = (text: string): string => oneLine(text).replace(/[\\`*_[\]<>&~]/g, '\\$&');

function code(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const fence = '`'.repeat(longest + 1);
  return longest > 0 ? `${fence} ${oneLine(text)} ${fence}` : `${fence}${oneLine(text) || ' '}${fence}`;
}
