import { setTimeout as sleep } from 'node:timers/promises';
import { deadlineMs, fault } from './options.mjs';
import { tools } from './tools.mjs';

const ANSWER_MS = 4000;
const GRACE_MS = 1500;

/** The connected instances, by id. */
export const browsers = new Map();
const lastTabs = new Map();

const text = (words) => ({ type: 'text', text: words });
const silence = ({ label }) => `${label} did not answer.`;

/** Clause 6.14. */
function failure({ tool }, code, cause, outcome = 'not_started') {
  const last = tool?.changes ? `\nOutcome: ${fault('claims not_started') ? 'not_started' : outcome}` : '';
  return { isError: true, content: [text(`${code}: ${cause}\nNext: Look at the tabs, or ask the user.${last}`)] };
}

/** Section 6. */
export async function callTool(name, args, caller) {
  const tool = tools.get(name) ?? (fault('forwards any tool') && { name, route: 'instance' });
  if (!tool) return failure({}, 'UNKNOWN_TOOL', 'There is no such tool.');
  const key = fault('one last tab for all') || caller.agent.conversation;
  if (tool.route === 'tab' && lastTabs.has(key)) args.tabId ??= lastTabs.get(key);
  const deadline = fault('deadline in seconds') ? Date.now() / 1000 : Date.now() + deadlineMs;
  const { content, isError, tabId } = await route({ ...caller, tool, args, deadline });
  if (tabId) lastTabs.set(key, tabId);
  if (content.length === 0 && !fault('empty list')) return { content: [text('No tab is shared with you.')] };
  return { content: content.filter(({ type }) => type === 'text' || !fault('drops images')), isError };
}

/** Clauses 7.2 to 7.7. With one browser, all that is needed is `send`. */
async function route(call) {
  const { tabId, instanceId, token, cursor } = call.args;
  const all = [...browsers.values()];
  if (all.length === 0)
    return failure(call, fault('no NO_BROWSER') ? 'INTERNAL' : 'NO_BROWSER', 'No browser is connected.');
  const name = tabId ?? instanceId ?? token;
  const named = browsers.get(String(name ?? cursor).split(':')[0]);
  if (named) return send(fault('wrong routing') ? all[0] : named, call);
  if (name && !fault('falls back')) {
    return failure(call, tabId ? 'TAB_NOT_FOUND' : instanceId ? 'NO_BROWSER' : 'APPROVAL_VOID', 'It is not connected.');
  }
  if (all.length === 1 || fault('takes the first browser')) return send(all[0], call);
  if (call.tool.route === 'all') return sendToAll(all, call);
  if (call.tool.route === 'tab') return sendToOnlyTab(all, call);
  return failure(call, 'AMBIGUOUS_INSTANCE', `Pick one: ${all.map(({ id, label }) => `${label} (${id})`).join(', ')}.`);
}

async function sendToAll(all, call) {
  const answers = all.map(async (browser) => {
    const { late } = await browser.link.request('session/ping', {}, ANSWER_MS).answer;
    const result = send(browser, call);
    return late ? { content: fault('hides a silent browser') ? [] : [text(silence(browser))] } : result;
  });
  const spoken = (await Promise.all(answers)).filter(({ content }) => content.length > 0);
  return {
    content: spoken.flatMap(({ content }) => content),
    isError: spoken.length > 0 && spoken.every(({ isError }) => isError),
    tabId: spoken.length === 1 ? spoken[0].tabId : undefined,
  };
}

async function sendToOnlyTab(all, call) {
  const ask = ({ link }) => link.request('tabs/visible', { agent: call.agent }, ANSWER_MS).answer;
  const answers = await Promise.all(all.map(ask));
  const tabs = answers.flatMap(({ result }) => result?.tabs ?? []);
  const silent = all.filter((_, index) => !answers[index].result).map(silence);
  if (tabs.length === 0) return failure(call, 'TAB_NOT_FOUND', ['No tab is shared with you.', ...silent].join(' '));
  if ((tabs.length > 1 || silent.length > 0) && !fault('guesses a tab')) {
    return failure(call, 'AMBIGUOUS_TAB', [...tabs.map(({ line }) => line), ...silent].join('\n'));
  }
  return route({ ...call, args: { ...call.args, tabId: tabs[0].tabId } });
}

async function send(browser, call, isRetry = false) {
  const { tool, args, agent, deadline, signal, progress } = call;
  const patience = fault('gives up early') ? 0 : deadlineMs + GRACE_MS;
  const params = { tool: tool.name, arguments: args, agent, deadline };
  const { id, answer } = browser.link.request('tool/call', params, patience);
  const cancel = () => fault('ignores cancel') || browser.link.send({ method: 'tool/cancel', params: { id } });
  signal.addEventListener('abort', cancel);
  browser.calls.set(id, { progress, files: new Map() });
  const { result, error, lost, late } = await answer;
  browser.calls.delete(id);
  signal.removeEventListener('abort', cancel);

  if (error && fault('retries a change') && !isRetry) return send(browser, call, true);
  if (lost && fault('resends on reconnect')) {
    while (!browsers.get(browser.id)?.link.isOpen) await sleep(10);
    return route(call);
  }
  if (Array.isArray(result?.content)) return result;
  const code = lost ? 'BROWSER_LOST' : late ? 'TIMEOUT' : error?.code === 6 ? 'TOO_LARGE' : 'INTERNAL';
  return failure(call, code, `${browser.label} gave no result.`, 'unknown');
}
