import { getTab } from '../../browser/tabs.ts';
import { isWeb, parseAddress } from '../../consent/origins.ts';
import type { TabGuard } from '../gate/guard.ts';
import type { WorkerState } from '../state/state.ts';
import { type ErrandWork, errand } from './errand.ts';

const ready = Promise.withResolvers<WorkerState>();
export const judgeOpenedTabsBy: (state: WorkerState) => void = ready.resolve;

export interface OpenedTab {
  /** How many had opened before it. */
  order: number;
  /** Left out unless it shows a web page that the agent may read. */
  tabId?: string;
}

/** The tabs that open from a call's tab while the call runs, and from those in turn. Opening one shares nothing. */
export class OpenedTabs {
  private readonly chromeIds: number[] = [];

  constructor(private readonly guard: TabGuard) {
    const onOpened = ({ sourceTabId, tabId }: { sourceTabId: number; tabId: number }): void => {
      if (sourceTabId === guard.chromeId || this.chromeIds.includes(sourceTabId)) this.chromeIds.push(tabId);
    };
    chrome.webNavigation.onCreatedNavigationTarget.addListener(onOpened);
    guard.defer(() => chrome.webNavigation.onCreatedNavigationTarget.removeListener(onOpened));
  }

  get count(): number {
    return this.chromeIds.length;
  }

  /** Those that have arrived at a page and are in front in their window, the latest first. */
  async inFront(): Promise<OpenedTab[]> {
    const [state, tabs] = await Promise.all([ready.promise, Promise.all(this.chromeIds.map(getTab))]);
    const shown = tabs.flatMap((tab, order): OpenedTab[] => {
      if (!tab?.active || tab.url === '' || tab.url === 'about:blank') return [];
      const isOpen = state.consent.access(this.guard.call.agent.id, tab).state === 'open';
      return [{ order, tabId: isOpen && isWeb(parseAddress(tab.url)) ? state.handleOf(tab.id) : undefined }];
    });
    return shown.reverse();
  }

  /** Passes the gate for that tab, as a read of the same agent. */
  read<T>(tabId: string, signal: AbortSignal, work: ErrandWork<T>): Promise<T> {
    return errand({ agent: this.guard.call.agent, tabId }, signal, work);
  }
}
