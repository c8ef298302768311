import { clientSnippet, MCP_CLIENTS, SERVER_NAME } from '../../../../protocol/client-snippets.ts';
import { findBrowser } from '../setup/browsers.ts';
import { preferredPort } from '../setup/registration.ts';
import { stateHome } from '../state/home.ts';
import { ensureHub, hubStatus, stopHub } from '../state/hub-client.ts';
import { Problem } from '../state/problem.ts';
import type { Access } from './agent.ts';
import { Browser } from './browser.ts';
import { serveDemoPage } from './demo-page.ts';
import { runDemoTask } from './demo-task.ts';
import { Extension } from './extension.ts';
import { prepareProfile } from './profile.ts';
import { until } from './until.ts';

export interface TrialOptions {
  headless?: boolean;
  once?: boolean;
}

const WATCHING_PAUSE_MS = 700;

/** Runs until Ctrl-C or until the browser is closed, and leaves nothing running that it started. */
export async function runTrial(options: TrialOptions): Promise<void> {
  const executable = findBrowser();
  if (!executable) {
    throw new Problem(
      'No Chromium-family browser was found.',
      'Install Chrome, Chromium, Edge or Brave (not as a Snap or Flatpak), or set TABDUCT_BROWSER to its path.',
    );
  }
  const hasDisplay = process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
  const headless = options.headless || !hasDisplay;
  const home = stateHome();
  const port = preferredPort(home);
  const interrupted = new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, resolve);
  });
  const cleanUps: (() => unknown)[] = [];
  try {
    const { userDataDir, extension } = prepareProfile(home);
    if (!(await hubStatus(home))) cleanUps.unshift(() => stopIdleHub(home));
    const hub = await ensureHub({ home, port, takeOver: false });
    cleanUps.unshift(() => hub.close());
    const demo = await serveDemoPage();
    cleanUps.unshift(() => demo.server.close().closeAllConnections());

    console.log(`Opening ${executable}${headless ? ', headless,' : ''} on the trial profile ${userDataDir}`);
    const browser = await Browser.launch({
      executable,
      userDataDir,
      headless,
      env: { ...process.env, TABDUCT_HOME: home, TABDUCT_PORT: String(port) },
    });
    cleanUps.unshift(() => browser.close());
    const ended = Promise.race([interrupted, browser.exited]);
    const shown = showDemo(browser, extension, demo.url, headless).then(async (access) => {
      console.log(agentInstructions(access));
      if (options.once) return;
      console.log('\nThe trial is running. Press Ctrl-C to end it.');
      await ended;
    });
    await Promise.race([shown, ended]);
  } finally {
    for (const cleanUp of cleanUps) await cleanUp();
  }
}

async function showDemo(browser: Browser, extensionDir: string, url: string, headless: boolean): Promise<Access> {
  const extension = await Extension.load(browser, extensionDir);
  const access = await extension.start();
  const tabId = await extension.share(await extension.openTab({ url }));
  console.log(`Started Tabduct and shared the demo page, ${url}, as tab ${tabId}.\n\nAn MCP client now calls:`);
  await runDemoTask(access, tabId, headless ? 0 : WATCHING_PAUSE_MS);
  return access;
}

function agentInstructions({ endpoint, token }: Access): string {
  const [client] = MCP_CLIENTS;
  return `
Connect your own agent:
  Endpoint  ${endpoint}
  Token     ${token}

Claude Code:
  claude mcp add --transport http ${SERVER_NAME} ${endpoint} --header "Authorization: Bearer ${token}"

Most other clients take this in their MCP settings. Tabduct's Settings page has the exact form for each.
${client && clientSnippet(client, { url: endpoint, token })}

To use Tabduct in your everyday browser, run \`npm run register\`. The endpoint and the token stay the same.`;
}

/** The hub stays if another browser has joined it meanwhile. */
async function stopIdleHub(home: string): Promise<void> {
  // The trial's own host takes a moment to leave.
  const isIdle = async (): Promise<boolean> => !(await hubStatus(home))?.instances.length;
  if (await until(isIdle, { timeoutMs: 2000 }).catch(() => false)) await stopHub(home);
}
