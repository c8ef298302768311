// Takes the pictures in docs/images, on Linux: npm run build && node --import tsx extension/test/ui/make-screenshots.ts
import { writeFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { EXTENSION_ID } from '../../../protocol/constants.ts';
import { startRig, until } from '../rig/index.ts';
import { badgeOf, becomes, groupOf, raiseCard, shows } from './helpers.ts';

const fileOf = (name) => fileURLToPath(new URL(`../../../docs/images/${name}.png`, import.meta.url));

const rig = await startRig({ headed: true, flags: ['--auto-select-desktop-capture-source=Entire screen'] });

/** A page under a name with no port, as a real site has. */
function site(host, title, color, body = '') {
  const icon = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><rect width="16" height="16" rx="4" fill="${color}"/></svg>`;
  const html = `<meta charset=utf-8><title>${title}</title><link rel=icon href="data:image/svg+xml,${encodeURIComponent(icon)}">
    <style>body { font: 14px system-ui; margin: 32px } label, input, textarea { display: block; width: 380px; margin: 4px 0 12px; font: inherit }</style>${body}`;
  return rig.site.page(html, { host }).replace(`:${rig.site.port}`, '');
}

async function shootPopup(name, { scheme = 'light', prepare }) {
  const popup = await rig.popup();
  await popup.colorScheme(scheme);
  await prepare(popup);
  await until(() => popup.evaluate('innerHeight + 1 >= Math.min(600, document.body.offsetHeight)'));
  await popup.screenshot(fileOf(name));
  await popup.close();
}

async function shootPage(screen, height, text) {
  const page = await rig.extensionPage(`dist/ui/${screen}.html`);
  await page.session.send('Emulation.setDeviceMetricsOverride', {
    width: 800,
    height,
    deviceScaleFactor: 1,
    mobile: false,
  });
  await page.colorScheme('light');
  await shows(page, text);
  await page.screenshot(fileOf(screen));
  await page.close();
}

/** The tab strip and the toolbar are in no page, so a second window films the display. */
async function shootToolbar(windowId, before) {
  const { left, top, width } = await rig.worker.evaluate((id) => chrome.windows.get(id), windowId);
  const { tabs } = await rig.worker.evaluate(() =>
    chrome.windows.create({ url: 'dist/ui/help.html', top: 700, height: 300 }),
  );
  const camera = await rig.extension.findPage(({ url }) => url.endsWith('/help.html'));
  const expression = `navigator.mediaDevices.getDisplayMedia({ video: { cursor: 'never' } }).then((s) => { window.stream = s; })`;
  await camera.session.send('Runtime.evaluate', { expression, userGesture: true, awaitPromise: true });
  await before();
  const grab = async (left, top, width) => {
    const canvas = Object.assign(document.createElement('canvas'), { width, height: 86 });
    const frame = await new ImageCapture(window.stream.getVideoTracks()[0]).grabFrame();
    canvas.getContext('2d').drawImage(frame, -left, -top);
    return canvas.toDataURL().split(',')[1];
  };
  await writeFile(fileOf('toolbar'), await camera.evaluate(grab, left + 4, top, width - 8), 'base64');
  await rig.tab(tabs[0].id).close();
}

try {
  // Serves every *.test name on the default port, and pins the icon.
  await rig.quit();
  await rig.launch({
    ...rig.launchOptions,
    flags: [...rig.launchOptions.flags, `--host-resolver-rules=MAP *.test 127.0.0.1:${rig.site.port}, MAP * ~NOTFOUND`],
  });
  await rig.start();
  await rig.reset();
  await rig.desktop.xdotool('mousemove', '1599', '1199');
  const manager = await rig.open('chrome://extensions');
  await manager.withSession((session) =>
    session.evaluate(
      (extensionId) => chrome.developerPrivate.updateExtensionConfiguration({ extensionId, pinnedToToolbar: true }),
      EXTENSION_ID,
    ),
  );
  await manager.close();

  const [coder, researcher] = [await rig.client({ agent: 'claude-code' }), await rig.client({ agent: 'codex' })];
  const agents = [(await rig.agent('claude-code')).id];
  await rig.settings({ expiryMinutes: 60 });
  const review = await rig.openShared(site('code.test', 'Retry failed uploads', '#6f42c1'), {
    level: 'read',
    wake: false,
  });
  const form = `<h2>Reply</h2><form method=post><label>To <input value="billing@example.com"></label>
    <label>Subject <input value="Re: Invoice 1042"></label><label>Message <textarea rows=4></textarea></label><button>Send</button></form>`;
  const mail = await rig.openShared(site('mail.test', 'Re: Invoice 1042', '#d93025', form), { agents });
  await coder.ok('get_page_content', { tabId: review.tabId });
  await coder.ok('get_dom_snapshot', { tabId: mail.tabId });
  await shootPopup('popup', { prepare: (popup) => shows(popup, 'Shared with claude-code') });

  await rig.change({ type: 'unshare', target: { tab: review.chromeId } });
  const text = 'Thanks. The invoice was paid today.';
  await coder.ok('type', { tabId: mail.tabId, selector: 'textarea', text });
  const sending = await raiseCard(rig, () => coder.call('click', { tabId: mail.tabId, selector: 'button' }));
  await shootPopup('card', { prepare: (popup) => until(() => popup.has('Approve')) });
  await rig.answerCard('Deny');
  await sending.reply;
  await review.grant({ level: 'read', wake: false });

  const opening = await raiseCard(rig, () =>
    researcher.ok('open_tab', { url: site('docs.test', 'Pricing', '#188038') }),
  );
  await rig.answerCard('Approve');
  await opening.reply;
  await becomes(async () => groupOf(rig.tab((await rig.view()).consent.owned[0].tab)), '⚡ codex');
  await rig.settings({ silent: true });
  await shootToolbar((await mail.info()).windowId, async () => {
    await mail.activate();
    await becomes(() => badgeOf(rig), '3');
    await until(async () => (await rig.desktop.xdotool('getactivewindow', 'getwindowname')).startsWith('Re:'));
  });
  await rig.settings({ silent: false });
  await researcher.ok('close_tab');

  await shootPage('activity', 520, 'close_tab');
  await shootPage('settings', 1010, 'Presets');
  await shootPage('welcome', 800, 'Optional');

  const other = await rig.addBrowser();
  await rig.command({ type: 'set_label', label: 'Work' });
  await other.command({ type: 'set_label', label: 'Home' });
  await other.change({ type: 'share_everything', options: { level: 'ask' } });
  await mail.activate();
  await shootPopup('browsers', { scheme: 'dark', prepare: (popup) => shows(popup, 'Every tab in Home') });
} finally {
  await rig.close();
}
