import type { Protocol } from 'devtools-protocol';
import { EXTENSION_ID } from '../../../../protocol/constants.ts';
import type { Access } from './agent.ts';
import type { Browser } from './browser.ts';
import { type Cdp, TargetGone } from './cdp.ts';
import { ExtensionPage } from './extension-page.ts';
import { type Script, Session } from './session.ts';
import { until } from './until.ts';

const ORIGIN = `chrome-extension://${EXTENSION_ID}`;

type Target = Protocol.Target.TargetInfo;

/** These two are the parts of the extension's ui/contract.ts that are used here. */
type Status =
  | { state: 'stopped' | 'connecting' }
  | ({ state: 'connected' } & Access)
  | { state: 'broken'; cause: string; fix: string };

interface Reply {
  error?: string;
  handle?: string;
  view?: { status: Status; consent: { shares: { id: number; tab?: number }[] } };
}

/**
 * Tabduct in a launched browser. Only the extension's own targets stay attached: a driver that attaches to web tabs
 * changes how Chrome throttles them.
 */
export class Extension {
  private constructor(
    private readonly cdp: Cdp,
    public worker: Session,
  ) {}

  /** Opened on first use. */
  private sender?: Promise<ExtensionPage>;

  /** Branded Chrome ignores `--load-extension`, so the folder is loaded over the pipe. */
  static async load({ cdp, isNewProfile }: Browser, path: string): Promise<Extension> {
    // An extension that has reloaded itself stays in the profile. Older browsers cannot list extensions.
    const listed = await cdp.send('Extensions.getExtensions').catch(() => undefined);
    if (!listed?.extensions.some(({ id }) => id === EXTENSION_ID)) await cdp.send('Extensions.loadUnpacked', { path });
    const extension = new Extension(cdp, await attachWorker(cdp));
    // The first-run page comes to the front, which would close a popup.
    if (isNewProfile) {
      await (await extension.findPage(({ url }) => url.includes('/welcome.html'))).session.detach();
    }
    return extension;
  }

  async reload(): Promise<void> {
    this.sender = undefined;
    // The worker dies before it can reply.
    this.worker.evaluate('chrome.runtime.reload()').catch(() => {});
    this.worker = await attachWorker(this.cdp, this.worker.targetId);
  }

  /** Sends a command as the extension's pages do, and resolves with the reply. */
  async command(command: { type: string; [field: string]: unknown }): Promise<Reply> {
    // The worker takes commands from any document below dist/ui/, and this one runs no code.
    this.sender ??= this.openPage('dist/ui/style.css', { hidden: true });
    const reply = await (await this.sender).evaluate<Reply>(
      `chrome.runtime.sendMessage(${JSON.stringify({ command })})`,
    );
    if (reply.error) throw new Error(`${command.type}: ${reply.error}`);
    return reply;
  }

  /** Presses Start, unless the link is started or joins another profile's by itself, and waits until it is up. */
  async start(): Promise<Access> {
    const status = async (): Promise<Status | undefined> => (await this.command({ type: 'view' })).view?.status;
    if ((await status())?.state === 'stopped')
      await this.pressInPopup(await this.wordsFor('start'), async () => (await status())?.state !== 'stopped');
    const settled = await until(
      async () => {
        const now = await status();
        return (now?.state === 'connected' || now?.state === 'broken') && now;
      },
      { what: 'the link to the host' },
    );
    if (settled.state === 'broken') throw new Error(`${settled.cause} ${settled.fix}`);
    return settled;
  }

  /** Presses Share Current Tab with that tab in front, and resolves with the handle by which agents know it. */
  async share(chromeId: number): Promise<string> {
    const shareIds = async (): Promise<number[]> => {
      const { view } = await this.command({ type: 'view' });
      return view?.consent.shares.filter(({ tab }) => tab === chromeId).map(({ id }) => id) ?? [];
    };
    const before = await shareIds();
    await this.activate(chromeId);
    await this.pressInPopup(await this.wordsFor('shareTab'), async () =>
      (await shareIds()).some((id) => !before.includes(id)),
    );
    return this.handleOf(chromeId);
  }

  /** One of the extension's strings, in the browser's language. */
  wordsFor(name: string): Promise<string> {
    return this.worker.evaluate(`chrome.i18n.getMessage(${JSON.stringify(name)})`);
  }

  async handleOf(chromeId: number): Promise<string> {
    const { handle } = await this.command({ type: 'handle', tab: chromeId });
    if (!handle) throw new Error(`Tab ${chromeId} has no handle.`);
    return handle;
  }

  async activate(chromeId: number): Promise<void> {
    await this.worker.evaluate(
      `chrome.tabs.update(${chromeId}, { active: true }).then((t) => chrome.windows.update(t.windowId, { focused: true }))`,
    );
  }

  /** Opens the popup, presses a control, and closes the popup once the press has had its effect. */
  async pressInPopup(name: string | RegExp, hadEffect: () => Promise<boolean>): Promise<void> {
    let popup: ExtensionPage;
    try {
      popup = await this.popup();
      await popup.press(name, hadEffect);
    } catch (error) {
      // Chrome closes a popup when a tab comes to the front, or the user clicks elsewhere.
      if (!(error instanceof TargetGone)) throw error;
      popup = await this.popup();
      await popup.press(name, hadEffect);
    }
    await until(hadEffect, { what: `${name} to take effect` });
    await popup.close();
  }

  /** The real toolbar popup, over the window that was focused last. */
  async popup(): Promise<ExtensionPage> {
    const url = await this.worker.evaluate<string>('chrome.action.getPopup({})');
    const before = new Set((await targets(this.cdp)).map(({ targetId }) => targetId));
    // Chrome refuses while the window is inactive, and a new window takes a moment to become active.
    const open = `(async () => {
      const { id } = await chrome.windows.getLastFocused({ windowTypes: ['normal'] });
      await chrome.windows.update(id, { focused: true });
      await chrome.action.openPopup({ windowId: id });
      return true;
    })()`;
    await until(() => this.worker.evaluate(open), { what: 'the popup to open' });
    return this.findPage((target) => target.url === url && !before.has(target.targetId));
  }

  /** `path` is relative to the extension's folder. A hidden page is in no window or tab, and draws nothing. */
  async openPage(path: string, { hidden = false } = {}): Promise<ExtensionPage> {
    const url = new URL(path, `${ORIGIN}/`).href;
    const { targetId } = await this.cdp.send('Target.createTarget', {
      url,
      ...(hidden && { hidden, background: true }),
    });
    return this.findPage((target) => target.targetId === targetId);
  }

  /** Waits for a page that the extension has opened, or will. */
  async findPage(matches: (target: Target) => boolean): Promise<ExtensionPage> {
    const { targetId } = await until(
      async () => (await targets(this.cdp)).find((target) => target.url.startsWith(ORIGIN) && matches(target)),
      { what: "one of the extension's pages" },
    );
    const page = new ExtensionPage(await Session.attach(this.cdp, targetId));
    await until(() => page.evaluate(`origin === '${ORIGIN}' && document.readyState === 'complete'`), {
      what: "the extension's page to load",
      fatal: TargetGone,
    });
    return page;
  }

  /** Resolves with Chrome's tab id once the page has loaded. */
  async openTab(properties: { url: string; active?: boolean; windowId?: number }): Promise<number> {
    const { id } = await this.worker.evaluate<{ id: number }>(`chrome.tabs.create(${JSON.stringify(properties)})`);
    await until(() => this.worker.evaluate(`chrome.tabs.get(${id}).then((t) => t.url && t.status === 'complete')`), {
      what: `${properties.url} to load`,
    });
    return id;
  }

  /** Attaches to a web tab for as long as `use` runs. */
  async withTab<T>(chromeId: number, use: (session: Session) => Promise<T>): Promise<T> {
    const targetId = await this.worker.evaluate<string | undefined>(
      `chrome.debugger.getTargets().then((all) => all.find((target) => target.tabId === ${chromeId})?.id)`,
    );
    if (!targetId) throw new Error(`Tab ${chromeId} is closed or discarded.`);
    const session = await Session.attach(this.cdp, targetId);
    try {
      return await use(session);
    } finally {
      await session.detach();
    }
  }

  /** Runs in the page's own world. */
  evaluateInTab<T = unknown>(chromeId: number, script: Script, ...args: unknown[]): Promise<T> {
    return this.withTab(chromeId, (session) => session.evaluate<T>(script, ...args));
  }
}

async function targets(cdp: Cdp): Promise<Target[]> {
  return (await cdp.send('Target.getTargets')).targetInfos;
}

async function attachWorker(cdp: Cdp, oldTargetId?: string): Promise<Session> {
  const what = "the extension's worker (has `npm run build` run?)";
  const isWorker = ({ type, url, targetId }: Target): boolean =>
    type === 'service_worker' && url.startsWith(ORIGIN) && targetId !== oldTargetId;
  const { targetId } = await until(async () => (await targets(cdp)).find(isWorker), { what });
  const worker = await Session.attach(cdp, targetId);
  // The target is listed before its script has run.
  await until(() => worker.evaluate("serviceWorker.state === 'activated'"), { what });
  return worker;
}
