import { mkdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { Problem } from '../../state/problem.ts';
import { AgentProcess } from '../acp/agent-process.ts';
import { Session, tabductServer } from '../acp/session.ts';
import type { FoundAgent } from '../agents/definitions.ts';
import { isRemote } from '../agents/remote.ts';
import type { ChatParts } from './chat.ts';

/** Where the agent works: the folder that the user named, or else the agent's, or else the chat's own. */
export function workingFolder(agent: FoundAgent, named: string | undefined, own: string): string {
  const wanted = named?.trim().replace(/^"(.*)"$/, '$1') || agent.folder;
  if (isRemote(agent)) {
    if (!wanted || /^([a-z]:)?[\\/]/i.test(wanted)) return wanted ?? '/';
    throw new Problem(`${agent.title} runs elsewhere, so its folder must be a full path.`, 'Give one on its machine.');
  }
  if (!wanted) return own;
  const folder = /^~([\\/]|$)/.test(wanted) ? join(homedir(), wanted.slice(1)) : wanted;
  if (isAbsolute(folder) && statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return folder;
  throw new Problem(`There is no folder ${wanted}.`, 'Give the full path of a folder that exists.');
}

/** An agent's process at work for one chat. It stays between turns, so that the agent keeps its own memory of them. */
export class Seat {
  readonly process: AgentProcess;
  private session?: Promise<Session>;
  private left = false;

  constructor(
    private readonly parts: ChatParts,
    /** All that would need another process if it changed. */
    readonly key: string,
    agent: FoundAgent,
    private readonly folder: string,
    ownFolder: string,
  ) {
    const { home, agents, tokens } = parts;
    mkdirSync(ownFolder, { recursive: true, mode: 0o700 });
    this.process = new AgentProcess({ home, agent, agents, cwd: isRemote(agent) ? ownFolder : folder, reach: 'tree' });
    void this.process.closed.then(() => Promise.all([tokens.remove(this.process.secret), this.process.end()]));
  }

  get isUsable(): boolean {
    return !this.left && this.process.isAlive;
  }

  /** The token must be in the hub first: agents connect to their MCP servers as the session opens. */
  open(): Promise<Session> {
    const { process, folder } = this;
    this.session ??= process.initialize().then(() => Session.open(process, folder, [tabductServer(process)]));
    return this.session;
  }

  async leave(): Promise<void> {
    this.left = true;
    await Promise.all([this.parts.tokens.remove(this.process.secret), this.process.end()]);
  }
}
