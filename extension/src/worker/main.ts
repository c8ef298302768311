import { noteBlobFrames } from '../browser/blob-frames.ts';
import { listenForDocuments } from '../browser/documents.ts';
import { forgetTabsOnChange } from '../browser/tab-memory.ts';
import { getTab } from '../browser/tabs.ts';
import { hideSecrets } from '../saved/echoes.ts';
import { toolNames, tools } from '../tools/index.ts';
import { tabLine } from '../tools/tabs/tab-line.ts';
import { startChatMenus } from './chat/menus.ts';
import { actWatchers } from './facets/act.ts';
import { devWatchers } from './facets/dev.ts';
import { focusWatchers } from './facets/focus.ts';
import { observeWatchers } from './facets/observe.ts';
import { listTabs } from './gate/browser-handle.ts';
import { withdrawTasksOnRevoke } from './gate/delegation.ts';
import { Gate } from './gate/gate.ts';
import type { LinkServices } from './link/contract.ts';
import { createLink } from './link/link.ts';
import { startPresets } from './saved/preset-runner.ts';
import { loadSaved } from './saved/stores.ts';
import { SCHEDULE_ALARM, Scheduler } from './schedules/scheduler.ts';
import { startShow } from './show/start.ts';
import { ConsentStore } from './state/consent-store.ts';
import { applyControl, summarize } from './state/control.ts';
import { Exposure } from './state/exposure.ts';
import { Names } from './state/names.ts';
import { isSameRun, markRun } from './state/run.ts';
import { ScheduleBook } from './state/schedule-book.ts';
import type { UserServices } from './state/services.ts';
import { WorkerState } from './state/state.ts';
import { type Core, followTabs, forgetTab, sharedTabs } from './state/tab-events.ts';
import { startSurfaces } from './surfaces/index.ts';

/** All that a host can reach. */
const forHost: LinkServices = {
  tools: toolNames,
  call: async (params, channel) => (await ready).gate.call(params, channel),
  visibleTabs: async (agent) =>
    (await listTabs((await ready).state, agent)).map((tab) => ({ tabId: tab.id, line: hideSecrets(tabLine(tab)) })),
  summarize: async () => summarize((await ready).state),
  control: async (control) => applyControl((await ready).state, control),
  stopped: async () => (await ready).state.consent.byOther({ type: 'stopped' }),
};

function forUser({ state, gate, scheduler }: Core): UserServices {
  const topics = { consent: state.consent, cards: state.desk, schedules: state.schedules, activity: state.audit };
  return {
    link: state.link,
    consent: () => state.consent.current,
    change: (change) => state.consent.byUser(change),
    cards: () => state.desk.cards,
    async answer(cardId, answer): Promise<void> {
      const picked = answer.tab === undefined ? undefined : await getTab(answer.tab);
      state.desk.answer(cardId, { ...answer, url: picked?.url });
    },
    schedules: () => state.schedules.all,
    changeSchedule: (change) => scheduler.change(change),
    activity: () => state.audit.events,
    busyTabs: () => gate.busyTabs(),
    handleOf: (chromeId) => state.handleOf(chromeId),
    summarize: () => summarize(state),
    onChange: (topic, listener) => topics[topic].onChange(listener),
  };
}

async function start(): Promise<Core> {
  const linking = createLink(forHost);
  const sameRun = await isSameRun();
  const [link, consent, names, schedules] = await Promise.all([
    linking,
    ConsentStore.load(sameRun),
    Names.load(sameRun),
    ScheduleBook.load(),
    loadSaved(),
  ]);
  await markRun();
  const state = new WorkerState(link, consent, names, schedules);
  withdrawTasksOnRevoke(state);
  const exposure = new Exposure(consent, (policy) =>
    [actWatchers, observeWatchers, focusWatchers, devWatchers].flatMap((make) => make(policy)),
  );
  const scheduler = new Scheduler(state);
  const gate = new Gate(state, exposure, tools, (agent, code) => scheduler.runs.noteFailure(agent, code));
  const core = { state, exposure, gate, scheduler };
  // Tabs that closed while the extension was not running.
  for (const tab of sharedTabs(state)) if (!(await getTab(tab))) forgetTab(core, tab);
  return core;
}

forgetTabsOnChange();
noteBlobFrames();
listenForDocuments();
const ready: Promise<Core> = start();
followTabs(ready);
startPresets(ready);
startShow(ready);
startChatMenus(ready);
chrome.alarms.onAlarm.addListener(async ({ name }) => name === SCHEDULE_ALARM && (await ready).scheduler.wake());
startSurfaces(ready.then(forUser));
