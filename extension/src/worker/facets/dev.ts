import { type Cookie, type CookieChange, cookiesOf, removeCookie, setCookie } from '../../browser/dev/cookies.ts';
import type { Emulation } from '../../browser/dev/emulation.ts';
import { setStyle } from '../../browser/dev/presets.ts';
import { reachesBlocked } from '../../consent/filter.ts';
import type { StepFacts } from '../../consent/step.ts';
import type { Vital } from '../../page/dev/vitals.ts';
import { isForSite, type Preset, type PresetContent } from '../../saved/presets.ts';
import type { TabGuard, TabWatcher, WatchPolicy } from '../gate/guard.ts';
import type { AskOptions, Page } from '../handles.ts';
import { presets } from '../saved/stores.ts';
import { deleteDraft, saveDraft } from './dev/drafts.ts';
import { findEchoes } from './dev/echoes.ts';
import { emulate, emulationOf, watchEmulations } from './dev/emulations.ts';
import { openPrinter, type Printer } from './dev/printer.ts';
import { fillSecrets } from './dev/secrets.ts';
import { startTrace, stopTrace, type Trace, watchTraces } from './dev/traces.ts';

interface SiteCookies {
  cookies: Cookie[];
  /** How many are left out because they also go to a blocked site. */
  withheld: number;
}

interface DevFacet {
  /** The extension's. */
  version: string;
  emulation(): Emulation;
  /** For a card, before any value may be read. */
  cookieOutlines(top: Page): Promise<Omit<Cookie, 'value'>[]>;
  vitals(page: Page): Promise<Vital[]>;
  startTrace(): Promise<void>;
  stopTrace(): Promise<Trace>;
  printer(): Promise<Printer>;
  /** Those for the site in `top`. */
  presets(top: Page): Preset[];
  /** Throws if the step names a stored secret that may not go where it types. */
  checkSecrets(page: Page, facts: StepFacts): Promise<void>;
  /** Has pictures of `page` mask the stored secrets that it writes out. Resolves with whether it writes a new one. */
  findEchoes(page: Page, options?: AskOptions): Promise<boolean>;
}

/** The cookies are those of the site in `top`, the tab's top document. */
interface DevPermitFacet {
  emulate(emulation: Emulation): Promise<void>;
  cookies(top: Page): Promise<SiteCookies>;
  setCookie(top: Page, change: CookieChange, replaces?: Cookie): Promise<void>;
  removeCookie(top: Page, cookie: Cookie): Promise<void>;
  addStyle(top: Page, css: string): Promise<void>;
  saveDraft(content: PresetContent): Promise<void>;
  deleteDraft(id: string): Promise<void>;
  /** What to type in place of a step's text, if that names a stored secret. */
  fillSecrets(page: Page, facts: StepFacts): Promise<string | undefined>;
}

const { version } = chrome.runtime.getManifest();

function onSite<T>(guard: TabGuard, top: Page, work: (site: URL) => Promise<T>): Promise<T> {
  return guard.guarded(() => {
    top.gone.throwIfAborted();
    return work(new URL(top.url));
  });
}

async function siteCookies(guard: TabGuard, top: Page): Promise<SiteCookies> {
  const all = await onSite(guard, top, (site) => cookiesOf(guard.chromeId, site));
  const { filter } = guard.allowances().settings;
  const cookies = all.filter(({ hostOnly, domain }) => hostOnly || !reachesBlocked(filter, top.url, domain.slice(1)));
  return { cookies, withheld: all.length - cookies.length };
}

export function devFacet(guard: TabGuard): DevFacet {
  return {
    version,
    emulation: () => emulationOf(guard),
    cookieOutlines: async (top) => (await siteCookies(guard, top)).cookies.map(({ value: _, ...outline }) => outline),
    async vitals(page: Page): Promise<Vital[]> {
      const target = { tabId: guard.chromeId, documentIds: [page.documentId] };
      // The request that follows says why a page does not answer.
      const loading = chrome.scripting.executeScript({
        target,
        files: ['dist/page/dev/vitals.js'],
        injectImmediately: true,
      });
      await Promise.all([guard.abortable(loading.catch(() => undefined)), page.ask('view', null)]);
      return page.ask('readVitals', null);
    },
    startTrace: () => startTrace(guard),
    stopTrace: () => stopTrace(guard),
    printer: () => openPrinter(guard),
    presets: (top) => presets.items.filter((preset) => isForSite(preset, top.url)),
    checkSecrets: async (page, facts) => void (await fillSecrets(page, facts)),
    findEchoes,
  };
}

export function devPermitFacet(guard: TabGuard): DevPermitFacet {
  return {
    emulate: (emulation) => emulate(guard, emulation),
    cookies: (top) => siteCookies(guard, top),
    setCookie: (top, change, replaces) => onSite(guard, top, (site) => setCookie(site, change, replaces)),
    removeCookie: (top, cookie) => onSite(guard, top, (site) => removeCookie(site, cookie)),
    addStyle: (top, css) =>
      onSite(guard, top, () => setStyle({ tabId: guard.chromeId, documentId: top.documentId }, css, true)),
    saveDraft: (content) => saveDraft(guard, content),
    deleteDraft: (id) => deleteDraft(guard, id),
    fillSecrets,
  };
}

export function devWatchers(policy: WatchPolicy): TabWatcher[] {
  return [watchEmulations(policy), watchTraces(policy)];
}
