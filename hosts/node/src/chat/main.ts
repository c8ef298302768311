import { streamPeer } from '../../../../protocol/wire/stream.ts';
import { log } from '../hub/notices.ts';
import { stateHome } from '../state/home.ts';
import { useProxy } from '../state/proxy.ts';
import { AgentCatalog } from './agents/catalog.ts';
import { endAllProcesses } from './agents/processes.ts';
import { addAgentRequests } from './agents/requests.ts';
import { addCritic } from './critic/index.ts';
import { HubLink } from './link.ts';
import { addMemory } from './memory/index.ts';
import { addModels } from './models/index.ts';
import { addChatRequests } from './requests.ts';
import { addSchedules } from './schedules/index.ts';
import type { ChatServices } from './services.ts';
import { addShellTasks } from './shell.ts';
import { addSkills } from './skills/index.ts';
import { addTasks } from './tasks/index.ts';
import { Places } from './tasks/places.ts';
import { ChatTokens } from './tokens.ts';
import { Chats } from './turns/chats.ts';
import { Followers } from './turns/followers.ts';
import { Prompts } from './turns/prompts.ts';

/** Each area registers its requests, tools and prompt hooks. */
const AREAS: ((services: ChatServices) => void)[] = [
  addModels,
  addSkills,
  addMemory,
  addCritic,
  addTasks,
  addSchedules,
];

process.title = 'tabduct-chat';
// The log may be on a full disk.
process.stderr.on('error', () => {});
// One chat's fault must not end the others.
process.on('unhandledRejection', (error) => log(`Chat fault: ${error instanceof Error ? error.stack : error}`));

const home = stateHome();
const hub = streamPeer(process.stdin, process.stdout, 'host');
const link = new HubLink(hub);
const agents = new AgentCatalog(home, (agent) => link.notify('agents/changed', { agent }));
const prompts = new Prompts();
const places = new Places();
const followers = new Followers(link);
const chats = new Chats({ home, link, agents, prompts, followers, tokens: new ChatTokens(hub) });

addAgentRequests(link, agents, home);
addChatRequests(link, chats, followers);
addShellTasks(link, chats, followers, agents, places);
for (const add of AREAS) add({ home, link, chats, prompts, places });

void useProxy(process.env);
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => hub.close());
void hub.closed.then(async () => {
  try {
    chats.abandonAll();
    await endAllProcesses();
  } finally {
    process.exit(0);
  }
});
