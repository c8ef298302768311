import { mkdirSync } from 'node:fs';
import { workFolder } from '../../state/home.ts';
import { AgentProcess, needsSignIn } from '../acp/agent-process.ts';
import { Session } from '../acp/session.ts';
import type { Link } from '../services.ts';
import type { AgentCatalog } from './catalog.ts';
import { envFilePath } from './environment.ts';
import { isRemote } from './remote.ts';

const SIGN_IN_MS = 10 * 60_000;

/** Answers the requests of protocol/schemas/chat/agents.json. */
export function addAgentRequests(link: Link, agents: AgentCatalog, home: string): void {
  const probes = new Map<string, Promise<boolean>>();

  /** Runs the agent outside any chat, with no tools of Tabduct's. */
  async function briefly<T>(name: string, use: (process: AgentProcess, folder: string) => Promise<T>): Promise<T> {
    const agent = await agents.resolve(name);
    const own = workFolder(home, 'none');
    mkdirSync(own, { recursive: true, mode: 0o700 });
    const running = new AgentProcess({ home, agent, agents, cwd: own, reach: 'group' });
    try {
      await running.initialize();
      return await use(running, agent.folder ?? (isRemote(agent) ? '/' : own));
    } catch (error) {
      throw await running.explain(error);
    } finally {
      void running.end();
    }
  }

  async function probe(running: AgentProcess, folder: string): Promise<boolean> {
    try {
      await (await Session.open(running, folder)).applyChoices({ modes: true });
      return false;
    } catch (error) {
      if (needsSignIn(error)) return true;
      throw error;
    }
  }

  link.handle('agents/list', async () => ({ ...(await agents.list()), envFile: envFilePath(home) }));
  link.handle('agents/probe', async ({ agent: name }) => {
    // Several panels may ask at once.
    const probing = probes.get(name) ?? briefly(name, probe).finally(() => probes.delete(name));
    probes.set(name, probing);
    return { needsSignIn: await probing, agent: agents.describe(await agents.resolve(name)) };
  });
  link.handle('agents/choose', async ({ agent: name, optionId, value }) => {
    const agent = await agents.resolve(name);
    agents.choose(agent, optionId, value);
    return agents.describe(agent);
  });
  link.handle('agents/signIn', async ({ agent, methodId }) => {
    await briefly(agent, (running) => running.within(SIGN_IN_MS, running.acp.request('authenticate', { methodId })));
    return {};
  });
}
