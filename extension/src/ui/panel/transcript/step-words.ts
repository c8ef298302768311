import { isRecord } from '../../../../../protocol/wire/json.ts';
import { type MessageName, oneLine, t } from '../../shared/text.ts';
import type { Step } from './items.ts';

/** Each agent has its own way to join a server's name to a tool's. */
const SERVER = /^(?:mcp[_.]+)?tabduct(?:_chat)?(?:[_./]+|: )/i;
/** The input may be cut short, and so is not parsed. What is typed stays folded away: it may be a password. */
const SUBJECT = /"(?:url|key)":\s*"([^"\\]+)"/;

/** Tabduct's common tools in the user's words, and any other step as the agent names it. */
export function titleOf({ title = t('panelStep'), kind, input = '' }: Step): string {
  const name = title.replace(SERVER, '');
  const words = kind !== 'execute' && t(`panelTool_${name}` as MessageName);
  return oneLine(words ? [words, SUBJECT.exec(input)?.[1]].filter(Boolean).join(': ') : name);
}

/** A tool's arguments one to a line, so that a command reads as it will run, without JSON's escapes. */
export function readable(input: string): string {
  try {
    const fields: unknown = JSON.parse(input);
    if (!isRecord(fields) || Object.keys(fields).length === 0) return input;
    const shown = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));
    const lines = Object.entries(fields).map(([name, value]) => `${name}: ${shown(value)}`);
    return lines.map((line) => line.replaceAll('\n', '\n  ')).join('\n');
  } catch {
    return input;
  }
}
