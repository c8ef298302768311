import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { readStrings } from '../../../scripts/build/strings.ts';
import { until, useRig } from '../rig/index.ts';
import { becomes, choose, raiseCard, shows } from './helpers.ts';

const strings = await readStrings();
const LIGHT = 'rgb(31, 32, 35)';
const DARK = 'rgb(230, 231, 234)';

/** The fixed words of each English string that the language puts differently, where they could be nothing else. */
function englishIn(text, language) {
  const own = Object.values(strings[language]).join('\n');
  const parts = Object.values(strings.en).flatMap((message) => message.split(/\$\d|`[^`]*`|\n/));
  const isShown = (part) => (part.includes(' ') ? text.includes(part) : text.split(/[\n\t]/).includes(part));
  return parts.map((part) => part.trim()).filter((part) => part.length > 3 && !own.includes(part) && isShown(part));
}

async function assertTranslated(page, language, expected) {
  const shown = await shows(page, expected);
  const { text, lang, isTooWide } = await page.evaluate(() => {
    const labelled = [...document.querySelectorAll('[aria-label], [title], [placeholder]')];
    const labels = labelled.flatMap((each) => [each.ariaLabel, each.title, each.placeholder]);
    const { lang, scrollWidth, clientWidth } = document.documentElement;
    const text = [document.title, ...labels].join('\n');
    return { text, lang, isTooWide: scrollWidth > clientWidth || document.body.scrollWidth > clientWidth };
  });
  assert.deepEqual(englishIn(`${shown}\n${text}`, language), []);
  assert.deepEqual({ lang, isTooWide }, { lang: language.replace('_', '-'), isTooWide: false });
}

async function openPanel(rig, words) {
  const isPanel = ({ url }) => url.endsWith('/panel.html');
  const isOpen = async () => (await rig.cdp.send('Target.getTargets')).targetInfos.some(isPanel);
  if (!(await isOpen())) await rig.extension.pressInPopup(words.panelOpen, isOpen);
  return rig.extension.findPage(isPanel);
}

const skip = process.platform === 'darwin' && 'On macOS the browser takes its language from the system alone.';

for (const [language, tag, waiting] of [
  ['es', 'es-419', ['1 solicitud espera', '2 solicitudes esperan']],
  ['pt_BR', 'pt-BR', ['1 pedido aguarda', '2 pedidos aguardam']],
]) {
  describe(`in a browser set to ${tag}`, { skip }, () => {
    const rig = useRig({ flags: [`--lang=${tag}`], env: { LANGUAGE: tag.replace('-', '_') } });
    const words = strings[language];

    test('the screens, a card, the toolbar, a notification and the manifest are translated', async () => {
      await rig.settings({ expiryMinutes: 90 });
      await rig.worker.evaluate(() => {
        const { create } = chrome.notifications;
        globalThis.notified = [];
        chrome.notifications.create = (id, options) => notified.push(options) && create(id, options);
      });
      const tab = await rig.open(`<title>App</title><form method=post><input type=password value=x>
        <input type=hidden name=n value=${'1'.repeat(100_002)}>${'<input>'.repeat(201)}<button>Enviar`);
      await tab.share();
      const title = () => rig.worker.evaluate('chrome.action.getTitle({})');
      const calls = [
        () => tab.call('click', { selector: 'button' }),
        () => rig.call('request_access', { reason: '…' }),
      ];
      for (const [index, call] of calls.entries()) {
        await raiseCard(rig, call);
        await until(async () => (await title()).includes(waiting[index]), { what: waiting[index] });
      }
      const popup = await rig.popup();
      await assertTranslated(popup, language, words.secretFilled);
      await shows(popup, words.timeLeft.replace('$1', '1 h 30 min'));
      await shows(popup, words.moreCharacters.replace('$1', '2'));
      await shows(popup, words.moreFields.replace('$1', '3'));
      await popup.close();
      await assertTranslated(await openPanel(rig, words), language, words.panelWelcome);

      const [notification] = await rig.worker.evaluate('notified');
      assert.equal(notification.message, words.notificationText);
      assert.ok(notification.title.includes(words.card_steps.replace(/\$\d/g, '')), notification.title);
      assert.equal(await rig.worker.evaluate('chrome.runtime.getManifest().description'), words.description);
      const commands = await rig.worker.evaluate('chrome.commands.getAll()');
      assert.equal(commands.find(({ name }) => name === 'toggle-share').description, words.commandToggle);
      const screens = { settings: 'presets', activity: 'event_share_tab', welcome: 'welcomeText', help: 'help_path' };
      for (const [screen, name] of Object.entries(screens)) {
        await assertTranslated(await rig.extensionPage(`dist/ui/${screen}.html`), language, words[name]);
      }
    });

    if (language !== 'es') return;

    test('a theme overrides the system’s on every open screen, and holds from the first paint', async () => {
      const textColor = (page) => page.evaluate('getComputedStyle(document.body).color');
      const panel = await openPanel(rig, words);
      const settings = await rig.extensionPage('dist/ui/settings.html');
      for (const [theme, system, color] of [
        ['light', 'dark', LIGHT],
        ['system', 'dark', DARK],
        ['system', 'light', LIGHT],
        ['dark', 'light', DARK],
      ]) {
        await choose(settings, words.theme, words[`theme_${theme}`]);
        for (const page of [settings, panel]) {
          await page.colorScheme(system);
          await becomes(() => textColor(page), color);
        }
      }
      // Nothing is painted before there is a body.
      await settings.session.send('Page.enable');
      await settings.session.send('Page.addScriptToEvaluateOnNewDocument', {
        source: `new MutationObserver(() => {
          if (document.body) window.first ??= document.documentElement.dataset.theme ?? 'none';
        }).observe(document, { childList: true, subtree: true })`,
      });
      await settings.session.send('Page.reload');
      assert.equal(await until(() => settings.evaluate('window.first')), 'dark');
      const popup = await rig.popup();
      await popup.colorScheme('light');
      assert.equal(await textColor(popup), DARK);
      await popup.close();
    });
  });
}
