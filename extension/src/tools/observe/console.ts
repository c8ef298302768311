import type { TabTool } from '../../worker/handles.ts';
import { contains, logReply } from './logs.ts';

const SEVERITY = { debug: 0, info: 1, warn: 2, error: 3 };

export const getConsoleLogs: TabTool<'get_console_logs'> = async (args, tab) => {
  const log = await tab.consoleMessages();
  const kept = log.entries.filter(
    ({ level, text }) => SEVERITY[level] >= SEVERITY[args.level ?? 'debug'] && contains(text, args.filter),
  );
  const lines = kept.map(({ level, text, at, count, frameOrigin, earlierPage }) => {
    const time = new Date(at).toTimeString().slice(0, 8);
    const where = (frameOrigin ? ` in ${frameOrigin}` : '') + (earlierPage ? ' (earlier page)' : '');
    // Indented, a message's later lines cannot pass for messages of their own.
    return `${time} ${level}${where}${count > 1 ? ` (${count} times)` : ''}: ${text.replace(/[\n\r\u0085\u2028\u2029]\s*/g, '\n  ')}`;
  });
  const way = log.devtools ? " With the browser's own messages, through DevTools." : '';
  return logReply('messages', log, lines, way, args);
};
