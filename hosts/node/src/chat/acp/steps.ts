import type { ContentBlock, ToolCallContent, ToolCallUpdate } from '@agentclientprotocol/sdk/unstable';
import { declarations } from '../../../../../protocol/generated/declarations.ts';
import type { EntryOf } from '../history/entries.ts';

const TITLE_CHARS = 300;
const DETAIL_CHARS = 2000;

export const cut = (text: string, max: number): string =>
  text.length <= max
    ? text
    : `${text.slice(0, max).replace(/[\ud800-\udbff]$/, '')}… (${text.length - max} more characters)`;

export function textOf(block: ContentBlock): string {
  if (block.type === 'text') return block.text;
  if (block.type === 'resource_link') return block.uri;
  if (block.type === 'resource') return 'text' in block.resource ? block.resource.text : block.resource.uri;
  return `[${block.type}]`;
}

function describe(content: ToolCallContent): string {
  if (content.type === 'content') return textOf(content.content);
  return content.type === 'diff' ? `${content.path}\n${content.newText}` : '';
}

/** Undefined for nothing, which agents also send as an empty object. */
export function show(value: unknown): string | undefined {
  const text = typeof value === 'string' ? value : JSON.stringify(value ?? {});
  return text === '{}' ? undefined : text;
}

export const contentOf = ({ content }: ToolCallUpdate): string | undefined =>
  content?.map(describe).join('\n') || undefined;

/**
 * Whether the call is to one of Tabduct's tools, which the gate judges. The title of a command or an edit is the
 * model's to choose, so no such kind counts. Codex gives MCP calls the kind of a command, and marks them.
 */
export function isOwnTool({ name, title, kind, _meta }: ToolCallUpdate, server: string): boolean {
  if (kind && kind !== 'other' && _meta?.is_mcp_tool_call !== true) return false;
  const spellings = [`^(?:mcp__|mcp[._])?${server}(?:__|[_./]|: )(\\w+)$`, `^(\\w+) \\(${server} MCP Server\\)$`];
  return spellings.some((pattern) =>
    Object.hasOwn(declarations, new RegExp(pattern).exec(name ?? title ?? '')?.[1] ?? ''),
  );
}

/** The tool calls of one turn. Agents repeat fields in each update, and only what changed is logged. */
export class Steps {
  private readonly calls = new Map<string, { call: ToolCallUpdate; logged: Record<string, unknown> }>();

  constructor(private readonly turn: number) {}

  /** With what earlier updates said of the same call. */
  complete(update: ToolCallUpdate): ToolCallUpdate {
    const given = Object.entries(update).filter(([, value]) => value !== undefined && value !== null);
    return { ...this.calls.get(update.toolCallId)?.call, ...Object.fromEntries(given), toolCallId: update.toolCallId };
  }

  take(update: ToolCallUpdate): EntryOf<'step'> | undefined {
    const call = this.complete(update);
    const logged = this.calls.get(call.toolCallId)?.logged ?? {};
    const input = show(call.rawInput);
    const output = contentOf(call) ?? show(call.rawOutput);
    const fields = {
      title: call.title ? cut(call.title, TITLE_CHARS) : undefined,
      kind: call._meta?.is_mcp_tool_call === true ? 'other' : (call.kind ?? undefined),
      status: call.status ?? 'pending',
      input: input && cut(input, DETAIL_CHARS),
      output: output && cut(output, DETAIL_CHARS),
    };
    // A finished call's content may be a screenshot, which need not stay in memory.
    const finished = call.status === 'completed' || call.status === 'failed';
    const kept = finished ? { ...call, content: undefined, rawOutput: undefined } : call;
    const changed = Object.entries(fields).filter(([name, value]) => value !== undefined && value !== logged[name]);
    this.calls.set(call.toolCallId, { call: kept, logged: { ...logged, ...Object.fromEntries(changed) } });
    if (changed.length === 0) return undefined;
    return { type: 'step', id: `${this.turn}:${call.toolCallId}`, ...Object.fromEntries(changed) };
  }
}
