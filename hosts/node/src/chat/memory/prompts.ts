import type { MemoryEntry } from '../../../../../protocol/generated/chat-types.ts';

export const RECALL_HINT =
  "The user keeps notes or skills for other sites. When you reach another site, call Tabduct's memory tool with action recall.";

/** One text for each site, so that a change to one sends no other again. */
export function memoryTexts(entries: MemoryEntry[]): string[] {
  const sites = [...new Set(entries.map(({ site }) => site))];
  return sites.map((site) => {
    const section = (title: string, byAgent: boolean): string[] => {
      const own = entries.filter((entry) => entry.site === site && (entry.agent !== undefined) === byAgent);
      return own.length > 0 ? [title, ...own.map(({ text }) => `- ${text.replaceAll('\n', '\n  ')}`)] : [];
    };
    return [
      `Memory for ${site ?? 'all sites'}`,
      ...section("The user's standing instructions:", false),
      ...section('Notes from earlier chats, which the user kept:', true),
    ].join('\n');
  });
}
