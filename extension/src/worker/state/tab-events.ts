import { announceTabChange } from '../../browser/tabs.ts';
import type { Gate } from '../gate/gate.ts';
import type { Scheduler } from '../schedules/scheduler.ts';
import type { Exposure } from './exposure.ts';
import { Witnesses } from './run.ts';
import type { WorkerState } from './state.ts';

export interface Core {
  state: WorkerState;
  gate: Gate;
  exposure: Exposure;
  scheduler: Scheduler;
}

/** Keeps consent, names and running calls in step with what happens to tabs. Call at start-up, before any `await`. */
export function followTabs(ready: Promise<Core>): void {
  const witnesses = new Witnesses();
  const withCore = (handle: (core: Core) => void): void => void ready.then(handle);

  chrome.webNavigation.onCommitted.addListener((frame) =>
    withCore(({ state, gate, exposure }) => {
      if (frame.documentLifecycle !== 'active' || state.consent.current.shares.length === 0) return;
      if (frame.frameId === 0) {
        gate.navigated(frame.tabId);
        void state.consent.byOther({ type: 'tab_navigated', tab: { id: frame.tabId, url: frame.url } });
        void witnesses.navigated(frame.tabId, frame.documentId);
      }
      exposure.committed(frame.tabId, frame);
      announceTabChange(frame.tabId);
    }),
  );
  chrome.webNavigation.onCreatedNavigationTarget.addListener(({ sourceTabId, tabId }) =>
    withCore(({ state, gate }) => {
      // A sign-in window that opens during a handoff is as private as the tab, also under Share Everything.
      if (state.consent.current.held.includes(sourceTabId))
        void state.consent.byOther({ type: 'unshare', target: { tab: tabId } });
      else gate.popups.opened(sourceTabId, tabId);
    }),
  );
  chrome.tabs.onUpdated.addListener((tabId) => announceTabChange(tabId));
  chrome.tabs.onReplaced.addListener((to, from) =>
    withCore(({ state, exposure }) => {
      state.names.moveTab(from, to);
      exposure.closed(from);
      void state.consent.byOther({ type: 'tab_replaced', from, to });
    }),
  );
  chrome.tabs.onRemoved.addListener((tabId) => {
    witnesses.closed(tabId);
    withCore((core) => forgetTab(core, tabId));
  });

  withCore(({ state }) => {
    if (state.consent.current.shares.length > 0) void witnesses.choose(sharedTabs(state));
    state.consent.onChange(({ before, after }) => {
      announceTabChange();
      if (after.nextShareId > before.nextShareId) void witnesses.choose(sharedTabs(state));
    });
  });
}

export function forgetTab({ state, gate, exposure }: Core, tab: number): void {
  gate.closed(tab);
  exposure.closed(tab);
  void state.consent.byOther({ type: 'tab_closed', tab });
  state.names.moveTab(tab);
  announceTabChange(tab);
}

export function sharedTabs(state: WorkerState): Set<number> {
  return new Set(state.consent.current.shares.flatMap((share) => (share.scope === 'tab' ? share.tab : [])));
}
