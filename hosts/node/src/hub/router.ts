import { CALL_DEADLINE_MS } from '../../../../protocol/constants.ts';
import { ToolError } from '../../../../protocol/errors.ts';
import { declarations } from '../../../../protocol/generated/declarations.ts';
import type { Agent, CallResult, ErrorCode } from '../../../../protocol/generated/types.ts';
import { parseArguments, parseToolName } from '../../../../protocol/tools.ts';
import { methods } from '../../../../protocol/wire/methods.ts';
import type { ChatRelay } from './chat-relay.ts';
import type { Conversations } from './conversations.ts';
import { askAll, callAll, didNotAnswer, HOW_TO_SHARE, NOTHING_SHARED } from './fan-out.ts';
import type { Instance, OutgoingCall } from './instance.ts';
import type { Instances } from './instances.ts';

const MAX_LISTED_TABS = 30;

export interface RoutedCall {
  agent: Agent;
  /** The id of the browser that the agent works for, if it has one. */
  browser?: string;
  tool: string;
  arguments: unknown;
  signal: AbortSignal;
  progress(message: string): void;
}

/** Sends each call to the browser that its tool's declared route picks. It knows no tool by name. */
export class Router {
  constructor(
    private readonly instances: Instances,
    private readonly conversations: Conversations,
    private readonly chat: ChatRelay,
  ) {}

  /** Throws a ToolError if no browser gives a result. */
  async route({ agent, browser, signal, progress, ...given }: RoutedCall): Promise<CallResult> {
    const tool = parseToolName(given.tool);
    const { route, changes } = declarations[tool];
    const args: Record<string, unknown> = { ...parseArguments(tool, given.arguments ?? {}) };
    const params = { tool, arguments: args, agent, deadline: Date.now() + CALL_DEADLINE_MS };
    const call = { params, changes, signal, progress };
    if (route === 'hub') return this.chat.callTool(call);
    const lastTab = route === 'tab' && this.conversations.lastTab(agent);
    if (lastTab) args.tabId ??= lastTab;
    if (browser && route === 'instance' && args.token === undefined) args.instanceId ??= browser;

    const candidates = await this.candidates(call);
    const { tabId, ...result } =
      route === 'all' ? await callAll(candidates, call) : await (await choose(candidates, route, call)).call(call);
    if (tabId) this.conversations.use(agent, tabId);
    return result;
  }

  /** The browser that the arguments name, or else all of them. */
  private async candidates(call: OutgoingCall): Promise<Instance[]> {
    const { tabId, instanceId, token, cursor } = call.params.arguments;
    const id = prefixOf(tabId) ?? instanceId ?? prefixOf(token);
    const named = typeof id === 'string' && (await this.instances.find(id));
    if (named) return [named];
    const all = id === undefined ? await this.instances.settled() : this.instances.all();
    if (all.length === 0) {
      const next = 'Ask the user to open their browser and press Start in the Tabduct popup.';
      throw refusal(call, 'NO_BROWSER', 'No browser is connected to Tabduct.', next);
    }
    if (tabId !== undefined) {
      const cause = `No connected browser has the tab ${JSON.stringify(tabId)}.`;
      throw refusal(call, 'TAB_NOT_FOUND', cause, 'Call list_tabs, and pass a tabId from it.');
    }
    if (instanceId !== undefined) {
      const cause = `No browser with the id ${JSON.stringify(instanceId)} is connected.`;
      throw refusal(call, 'NO_BROWSER', cause, `Pass the instanceId of one of these: ${titles(all)}.`);
    }
    if (token !== undefined) {
      throw refusal(call, 'APPROVAL_VOID', 'No connected browser gave this token.', 'Make the first call again.');
    }
    const continued = all.filter((instance) => instance.id === prefixOf(cursor));
    return continued.length > 0 ? continued : all;
  }
}

async function choose(candidates: Instance[], route: 'tab' | 'instance', call: OutgoingCall): Promise<Instance> {
  const [first] = candidates;
  if (first && candidates.length === 1) return first;
  if (route === 'tab') return chooseByOnlyTab(candidates, call);
  const cause = `Several browsers are connected: ${titles(candidates)}.`;
  throw refusal(call, 'AMBIGUOUS_INSTANCE', cause, 'Call again with instanceId, the id in brackets.');
}

/** Fills in the only tab that the agent can see in any browser. */
async function chooseByOnlyTab(candidates: Instance[], call: OutgoingCall): Promise<Instance> {
  const { agent, deadline } = call.params;
  const answers = await askAll(candidates, ({ peer }) =>
    peer.request(methods.visibleTabs, { agent }, deadline - Date.now()),
  );
  const tabs = answers.flatMap(({ instance, value }) => value?.tabs.map((tab) => ({ instance, ...tab })) ?? []);
  const silent = answers.flatMap(({ instance, value }) => (value ? [] : [didNotAnswer(instance)]));
  const [tab] = tabs;
  if (!tab) throw refusal(call, 'TAB_NOT_FOUND', [NOTHING_SHARED, ...silent].join(' '), HOW_TO_SHARE);
  if (tabs.length === 1 && silent.length === 0) {
    call.params.arguments.tabId = tab.tabId;
    return tab.instance;
  }
  const lines = tabs.slice(0, MAX_LISTED_TABS).map(({ line }) => line);
  if (tabs.length > lines.length) lines.push(`…and ${tabs.length - lines.length} more: see list_tabs.`);
  const cause = ['The call names no tab. You can see:', ...lines, ...silent].join('\n');
  throw refusal(call, 'AMBIGUOUS_TAB', cause, 'Call again with tabId.');
}

/** Handles, tokens and cursors have the form `<instanceId>:<rest>`. */
function prefixOf(value: unknown): string | undefined {
  return typeof value === 'string' ? value.split(':', 1)[0] : undefined;
}

const titles = (instances: Instance[]): string => instances.map(({ title }) => title).join(', ');

function refusal({ changes }: OutgoingCall, code: ErrorCode, cause: string, next: string): ToolError {
  return new ToolError(code, cause, next, changes ? 'not_started' : undefined);
}
