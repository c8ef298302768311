import { signal } from '@preact/signals';
import type { ChatAgent } from '../../../../../protocol/generated/chat-types.ts';
import { oneLine } from '../../shared/text.ts';
import type { Draft } from '../composer/draft.ts';
import type { ChatProps } from '../context.ts';
import { attempt, onNotice, request } from '../host.ts';

export const agents = signal<ChatAgent[] | undefined>(undefined);
export const envFile = signal('');
/** Where a new chat goes unless the user picks another. */
export const lastAgent = signal<string | undefined>(undefined);
/** What starting an agent for a moment showed, by its name. */
export const probes = signal<Record<string, 'starting' | 'ready' | 'needs_sign_in' | undefined>>({});

function replace(agent: ChatAgent): void {
  agents.value = agents.value?.map((each) => (each.name === agent.name ? agent : each));
}

onNotice('agents/changed', ({ agent }) => replace(agent));

export async function loadAgents(): Promise<void> {
  const list = await attempt(() => request('agents/list', {}));
  if (!list) return;
  agents.value = list.agents;
  envFile.value = list.envFile;
  lastAgent.value ??= list.last;
}

export function agentNamed(name: string | undefined): ChatAgent | undefined {
  return agents.value?.find((agent) => agent.name === name);
}

export function titleOf(name: string): string {
  return oneLine(agentNamed(name)?.title ?? name);
}

export function installedAgents(): ChatAgent[] {
  return agents.value?.filter(({ installed }) => installed) ?? [];
}

/** Nobody is chosen for the user: the first message of all waits for their pick. */
export function chosenAgent({ chat, draft }: ChatProps): ChatAgent | undefined {
  const agent = agentNamed(draft.agent.value ?? chat?.info.value?.agent ?? lastAgent.value);
  return agent?.installed ? agent : undefined;
}

export async function probe(name: string): Promise<void> {
  probes.value = { ...probes.value, [name]: 'starting' };
  const found = await attempt(() => request('agents/probe', { agent: name }));
  if (found) replace(found.agent);
  probes.value = { ...probes.value, [name]: found && (found.needsSignIn ? 'needs_sign_in' : 'ready') };
}

export function pickAgent(draft: Draft, name: string): void {
  draft.agent.value = name;
  const state = probes.value[name];
  if (state !== 'ready' && state !== 'starting') void probe(name);
}

export async function chooseOption(agent: string, optionId: string, value: string): Promise<void> {
  await attempt(async () => replace(await request('agents/choose', { agent, optionId, value })));
}

export async function signIn(agent: string, methodId: string): Promise<void> {
  if (await attempt(() => request('agents/signIn', { agent, methodId }))) await probe(agent);
}
