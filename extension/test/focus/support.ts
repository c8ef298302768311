import { until } from '../rig/index.ts';

/** Runs `chrome.<path>(...args)` in the worker. */
export function chromeCall(rig, path, ...args) {
  return rig.worker.evaluate(`chrome.${path}(...${JSON.stringify(args)})`);
}

export async function isAttached(rig, tab) {
  const send = (tabId) => chrome.debugger.sendCommand({ tabId }, 'Target.getTargetInfo').catch(String);
  return !/not attached/.test(JSON.stringify(await rig.worker.evaluate(send, tab.chromeId)));
}

/** As Chrome does to save energy. The tab must be hidden. */
export async function freeze(tab) {
  await tab.withSession((session) => session.send('Page.setWebLifecycleState', { state: 'frozen' }));
  await until(async () => (await tab.info()).frozen);
}

/** Collapses a new group round the tab, and resolves with the group's id once Chrome has frozen the tab. */
export async function freezeInGroup(rig, tab) {
  const groupId = await chromeCall(rig, 'tabs.group', { tabIds: [tab.chromeId] });
  await chromeCall(rig, 'tabGroups.update', groupId, { collapsed: true });
  await until(async () => (await tab.info()).frozen);
  return groupId;
}

/** Ends the extension's debugger sessions, as 20 s of rest would. */
export async function detachAll(rig) {
  const { devtools } = (await rig.view()).consent.settings;
  await rig.settings({ devtools: false });
  await rig.settings({ devtools });
}

/** The page opens the dialog by itself, between calls, and logs the value of `code`. */
export async function openDialog(tab, code) {
  await tab.ok('get_page_content');
  await tab.evaluate(`void setTimeout(() => log.push(${code}))`);
  await until(async () => (await tab.call('get_page_content')).code === 'DIALOG_OPEN');
}
