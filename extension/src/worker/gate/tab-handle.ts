import { ToolError } from '../../../../protocol/errors.ts';
import { bringToFront, getTab, type Tab } from '../../browser/tabs.ts';
import { judgeSite, mayReadFrame } from '../../consent/filter.ts';
import { originOf } from '../../consent/origins.ts';
import type { StepFacts } from '../../consent/step.ts';
import { actFacet, actPermitFacet } from '../facets/act.ts';
import { devFacet, devPermitFacet } from '../facets/dev.ts';
import { explainSilence, focusFacet, focusPermitFacet, prepareTab } from '../facets/focus.ts';
import { observeFacet, observePermitFacet } from '../facets/observe.ts';
import { readFacet } from '../facets/read.ts';
import { showFacet } from '../facets/show.ts';
import type { Permit, PermitCore, TabCore, TabHandle, TabInfo } from '../handles.ts';
import { viewerOf } from '../show/errand.ts';
import { standAsideFor } from '../show/stage.ts';
import { followAgent } from '../show/task-videos.ts';
import type { Exposure } from '../state/exposure.ts';
import type { Allowances, TabGuard } from './guard.ts';
import { handOff } from './handoff.ts';
import { Pages } from './pages.ts';
import type { Popups } from './popups.ts';
import { wakeNotAllowed } from './refusals.ts';
import { StepCheck } from './steps.ts';
import { requireReadableFiles, statFile } from './uploads.ts';
import type { Visit } from './visit.ts';

export function infoOf({ url, title, status, active, frozen, discarded }: Tab): TabInfo {
  return { url, title: title ?? '', loading: status === 'loading', active, frozen, discarded };
}

/** All that a tool can do with a tab, each part tied to the visit's decisions. */
export function createTabHandle(visit: Visit, popups: Popups, exposure: Exposure, quiet: boolean): TabHandle {
  const { state, job, chromeId } = visit;
  const steps = new StepCheck(visit);
  const pages = new Pages(visit, {
    prepare: () => prepareTab(guard, visit.last.tab),
    explainSilence: () => explainSilence(guard),
  });
  const opened: number[] = [];
  let endClaim: (() => void) | undefined;
  job.defer(() => endClaim?.());
  visit.onAsk = (): void => {
    endClaim?.();
    pages.forgetPreparation();
  };

  const adopt = (popupId: number): void => {
    popups.opened(chromeId, popupId);
    exposure.openedPopup(chromeId, popupId);
  };

  const tab: TabCore = {
    id: visit.tabId,
    info: async () => infoOf((await visit.check()).tab),
    whenOpen: (timeoutMs) => visit.whenOpen(timeoutMs),
    frames: () => pages.frames(),
    page: (frameId) => pages.page(frameId),
    pageOf: (ref) => pages.pageOf(ref),
    statFile: (path) => statFile(job, path),
    saveFile: (file) => visit.check().then(() => job.abortable(state.link.saveFile(file))),
    waitForUser: (wait) => visit.waitForUser(wait),
    handOff: (reason, url) => handOff(visit, reason, url),
    async activate(): Promise<void> {
      const decided = await visit.check();
      const { wakeRefusal } = allowancesOf(visit, quiet);
      if (wakeRefusal) throw wakeNotAllowed(wakeRefusal);
      await bringToFront(decided.tab);
    },
    async authorize(request): Promise<Permit> {
      const facts = await steps.pass(request);
      requireReadableFiles(facts);
      if (facts.action === 'navigate' && facts.destination)
        await job.abortable(exposure.beforeLoad(chromeId, facts.destination));
      job.isStepOpen = true;
      standAsideFor(guard);
      endClaim = popups.claim(visit, opened);
      return {
        ...permitCore(visit, pages, facts, adopt),
        ...actPermitFacet(guard),
        ...observePermitFacet(guard),
        ...focusPermitFacet(guard),
        ...devPermitFacet(guard),
      };
    },
    async popups(): Promise<{ tabId?: string; url?: string }[]> {
      const tabs = await Promise.all(opened.map(getTab));
      return tabs.flatMap((popup) => {
        if (!popup) return [];
        const url = popup.pendingUrl ?? popup.url;
        const access = state.consent.access(job.agent.id, { id: popup.id, url });
        if (access.state === 'hidden') return [{}];
        return [{ tabId: state.handleOf(popup.id), url: access.state === 'open' ? url : undefined }];
      });
    },
  };

  const guard: TabGuard = {
    chromeId,
    call: job,
    tab,
    async guarded<T>(work: () => Promise<T>): Promise<T> {
      await visit.check();
      const result = await job.abortable(work());
      await visit.check();
      return result;
    },
    abortable: (work) => job.abortable(work),
    mayRead: (topUrl, url) =>
      visit.accessAt(topUrl).state === 'open' && mayReadFrame(state.consent.current.settings.filter, topUrl, url),
    access: (url = visit.last.tab.url) => visit.accessAt(url),
    allowances: () => allowancesOf(visit, quiet),
    async requireDevtools(reason): Promise<void> {
      if (allowancesOf(visit, quiet).devtools) return;
      await requireDevtools(visit, reason);
      if (job.isStepOpen) await steps.passAgain();
    },
    defer: (cleanUp) => job.defer(cleanUp),
  };

  followAgent(viewerOf(guard));
  return {
    ...tab,
    ...actFacet(guard),
    ...observeFacet(guard),
    ...readFacet(guard),
    ...focusFacet(guard),
    ...devFacet(guard),
    ...showFacet(guard),
  };
}

function permitCore(visit: Visit, pages: Pages, facts: StepFacts, adopt: (popupId: number) => void): PermitCore {
  const { job } = visit;
  return {
    ask: (page, method, params, options) => pages.ask(page, method, params, options),
    async readFile(path, offset, length): Promise<string> {
      if (!facts.files?.some((file) => file.path === path)) throw new Error('The step did not name that file.');
      return job.abortable(job.channel.readFile(path, offset, length));
    },
    async openPopup(url): Promise<boolean> {
      const { tab } = await visit.check();
      if (!/^https?:/.test(url) || judgeSite(visit.state.consent.current.settings.filter, url) === 'block')
        return false;
      const popup = await chrome.tabs.create({ url, active: false, openerTabId: tab.id, windowId: tab.windowId });
      if (popup.id !== undefined) adopt(popup.id);
      return true;
    },
    async closeTab(): Promise<void> {
      visit.isClosing = true;
      await job.abortable(chrome.tabs.remove(visit.chromeId));
    },
  };
}

function allowancesOf(visit: Visit, quiet: boolean): Allowances {
  const { settings, devtoolsCancelled } = visit.state.consent.current;
  const access = visit.accessAt(visit.last.tab.url);
  const share = access.state === 'hidden' ? undefined : access.share;
  return {
    screenshots: share?.screenshots === true,
    devtools: (settings.devtools || share?.devtools === true) && !devtoolsCancelled.includes(visit.chromeId),
    wakeRefusal: quiet ? 'quiet' : settings.silent ? 'silent' : share?.wake ? undefined : 'bell',
    settings,
  };
}

async function requireDevtools(visit: Visit, reason: string): Promise<void> {
  const { state, chromeId } = visit;
  if (state.consent.current.devtoolsCancelled.includes(chromeId)) {
    const cause = "This needs DevTools, and the user pressed Cancel on the browser's banner for this tab.";
    throw new ToolError(
      'NOT_ALLOWED',
      cause,
      'Work without it, or ask the user to share the tab again.',
      'not_started',
    );
  }
  const { tab, access } = await visit.check();
  await visit.ask({ kind: 'devtools', tab: chromeId, origin: originOf(tab.url), reason }, ({ approved, remember }) => {
    if (!approved) return;
    if (remember === 'always') void state.consent.byUser({ type: 'settings', settings: { devtools: true } });
    else
      void state.consent.byUser({
        type: 'update_share',
        target: { share: access.share.id },
        options: { devtools: true },
      });
  });
  await visit.check();
  if (!allowancesOf(visit, false).devtools) return requireDevtools(visit, reason);
}
