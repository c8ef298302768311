import type { Protocol } from 'devtools-protocol';
import { type ConsoleLine, LEVELS, type Level, MAX_LINE_CHARS } from '../../page-main/console/events.ts';
import { onDebuggerAttach, onDebuggerEvent } from '../debugger/events.ts';
import { hideAddresses, isVisible, type Lineage, type MaySee } from '../network/addresses.ts';
import { Journal } from '../network/journal.ts';
import type { Lineages, Source } from '../network/lineages.ts';

export interface ConsoleEntry extends ConsoleLine {
  lineage: Lineage;
  /** The top document at the time. */
  documentId?: string;
  /** How many times in a row it was logged. */
  count: number;
  /** The browser wrote it, or a worker did: only DevTools shows those. */
  throughDevtools: boolean;
}

const BROWSER_LEVELS: Record<Protocol.Log.LogEntry['level'], Level> = {
  verbose: 'debug',
  info: 'info',
  warning: 'warn',
  error: 'error',
};
const ENTRY_OVERHEAD = 100;
/** Leaves room for the note that the hook adds to a line that it cut. */
const MAX_TEXT = MAX_LINE_CHARS + 50;

function parseLine(json: string): ConsoleLine | undefined {
  try {
    const { level, text, at } = JSON.parse(json);
    const isLine = LEVELS.includes(level) && typeof text === 'string' && Number.isFinite(at);
    return isLine ? { level, text, at: Math.min(at, Date.now()) } : undefined;
  } catch {
    return undefined;
  }
}

export class ConsoleLog {
  readonly #journal = new Journal<ConsoleEntry>({ entriesPerTab: 1000, charsPerTab: 1e6, chars: 8e6 });
  /** `since`: hooks and DevTools both replay what came before, which may be from a handoff. */
  readonly #tabs = new Map<number, { since: number; documentId?: string; last?: ConsoleEntry }>();

  constructor(
    private readonly lineages: Lineages,
    private readonly mayRecord: (tabId: number) => MaySee,
  ) {}

  listen(): void {
    onDebuggerAttach((session, sessionId) => session.send('Log.enable', undefined, { sessionId }));
    onDebuggerEvent('Log.entryAdded', ({ entry }, { chromeId }) => this.#fromBrowser(chromeId, entry));
  }

  follow(tabId: number): void {
    this.#tabs.set(tabId, { since: Date.now() });
  }

  enter(tabId: number, documentId: string): void {
    const tab = this.#tabs.get(tabId);
    if (tab && tab.documentId !== documentId) this.#tabs.set(tabId, { since: tab.since, documentId });
  }

  isOfEarlierPage(tabId: number, { documentId }: ConsoleEntry): boolean {
    return documentId !== undefined && documentId !== this.#tabs.get(tabId)?.documentId;
  }

  suspend(tabId: number): void {
    this.#tabs.delete(tabId);
  }

  drop(tabId: number): void {
    this.#tabs.delete(tabId);
    this.#journal.drop(tabId);
  }

  fromPage(source: Source, lines: string[]): void {
    const lineage = this.lineages.of(source);
    if (!lineage || !isVisible(this.mayRecord(source.tabId), lineage)) return;
    for (const line of lines.map(parseLine)) if (line) this.#record(source.tabId, lineage, line, false);
  }

  read(tabId: number): { entries: ConsoleEntry[]; dropped: number } {
    return this.#journal.read(tabId);
  }

  /** Such a message does not name its frame, so it is kept only if every frame of the page may be read. */
  #fromBrowser(tabId: number, { level, text, url, timestamp: at }: Protocol.Log.LogEntry): void {
    const lineage = this.lineages.ofWholePage(tabId);
    if (!lineage || !isVisible(this.mayRecord(tabId), lineage, url || undefined)) return;
    // Each attach replays the page's messages.
    if (this.read(tabId).entries.some((entry) => entry.throughDevtools && entry.at === at)) return;
    this.#record(
      tabId,
      lineage,
      { level: BROWSER_LEVELS[level], text: url ? `${text}\n    at ${url}` : text, at },
      true,
    );
  }

  #record(tabId: number, lineage: Lineage, line: ConsoleLine, throughDevtools: boolean): void {
    const tab = this.#tabs.get(tabId);
    if (!tab || line.at < tab.since) return;
    const text = hideAddresses(line.text.slice(0, MAX_TEXT), (url) => this.mayRecord(tabId)(lineage[0], url));
    const { last } = tab;
    if (!throughDevtools && last?.text === text && last.level === line.level && `${last.lineage}` === `${lineage}`) {
      last.count++;
      return;
    }
    tab.last = { ...line, text, lineage, documentId: tab.documentId, count: 1, throughDevtools };
    this.#journal.add(tabId, tab.last, ENTRY_OVERHEAD + text.length);
  }
}
