import { join } from 'node:path';
import type * as acp from '@agentclientprotocol/sdk/unstable';
import type { AgentOption } from '../../../../../protocol/generated/chat-types.ts';
import { Problem } from '../../state/problem.ts';
import { isRemote } from '../agents/remote.ts';
import { CHAT_TOOLSETS } from '../toolsets.ts';
import { type AgentProcess, START_MS } from './agent-process.ts';
import { fromConfig, MODE_OPTION, MODEL_OPTION, type NewSession, optionsOf } from './options.ts';

/** An ACP session. Each has a process of its own, so that one chat's crash or token reaches no other. */
export class Session {
  onUpdate: (update: acp.SessionUpdate) => void = () => {};

  /** The seq of the last message that it was sent. It knows the chat up to the end of that turn. */
  lastMessage = 0;
  /** The context texts that it has had. */
  readonly told = new Set<string>();
  /** Those of them that came from skills and memory, and still stand. */
  context: string[] = [];
  /** What the agent last reported as the session's cost. */
  cost = 0;
  private id = '';
  private options: AgentOption[] = [];

  private constructor(readonly process: AgentProcess) {
    process.onUpdate = ({ update }) => this.take(update);
  }

  static async open(process: AgentProcess, cwd: string, mcpServers: acp.McpServer[] = []): Promise<Session> {
    const session = new Session(process);
    const opened: NewSession = await process.within(START_MS, process.acp.request('session/new', { cwd, mcpServers }));
    session.id = opened.sessionId;
    session.setOptions(optionsOf(opened));
    return session;
  }

  /** Sets what the user chose. The model comes first, since it decides which efforts there are. */
  async applyChoices({ modes }: { modes: boolean }): Promise<void> {
    const { agent, agents } = this.process.options;
    const isModel = (id: string): number => Number(this.option(id)?.category === 'model');
    for (const [id, value] of [...agents.chosen(agent.name)].sort(([a], [b]) => isModel(b) - isModel(a))) {
      const option = this.option(id);
      if (!option || option.value === value || (!modes && option.category === 'mode')) continue;
      if (option.choices.some((choice) => choice.value === value))
        await this.process.within(START_MS, this.set(option, value));
    }
  }

  /** Going on with another model could send a chat that was meant for a local one to a hosted one. */
  checkModel(): void {
    const { agent, agents } = this.process.options;
    for (const [id, value] of agents.chosen(agent.name)) {
      const option = this.option(id);
      if (option?.category !== 'model' || option.value === value) continue;
      throw new Problem(`${agent.title} does not offer the model ${value} now.`, 'Choose another in the side panel.');
    }
  }

  /** The SDK does not check an answer, and an agent may give an empty one. */
  async prompt(prompt: acp.ContentBlock[]): Promise<acp.PromptResponse> {
    const response = await this.process.acp.request('session/prompt', { sessionId: this.id, prompt });
    return { ...response, stopReason: response?.stopReason ?? 'end_turn' };
  }

  cancel(): void {
    this.process.acp.notify('session/cancel', { sessionId: this.id }).catch(() => {});
  }

  private option(id: string): AgentOption | undefined {
    return this.options.find((option) => option.id === id);
  }

  private async set(option: AgentOption, value: string): Promise<void> {
    const { acp: agent } = this.process;
    const sessionId = this.id;
    if (option.id === MODE_OPTION) await agent.request(MODE_OPTION, { sessionId, modeId: value });
    else if (option.id === MODEL_OPTION) await agent.request(MODEL_OPTION, { sessionId, modelId: value });
    else {
      const { configOptions } = await agent.request('session/set_config_option', {
        sessionId,
        configId: option.id,
        value,
      });
      return this.setOptions(fromConfig(configOptions));
    }
    option.value = value;
  }

  private setOptions(options: AgentOption[]): void {
    this.options = options;
    this.process.learn({ options: structuredClone(options) });
  }

  private take(update: acp.SessionUpdate): void {
    if (update.sessionUpdate === 'config_option_update') this.setOptions(fromConfig(update.configOptions));
    else if (update.sessionUpdate === 'current_mode_update')
      Object.assign(this.option(MODE_OPTION) ?? {}, { value: update.currentModeId });
    else if (update.sessionUpdate === 'available_commands_update') {
      const commands = update.availableCommands.map(({ name, description }) => ({ name, description }));
      this.process.learn({ commands });
    } else this.onUpdate(update);
  }
}

/** Tabduct's tools, with the process's token. Every ACP agent takes stdio; HTTP saves a process and crosses ssh. */
export function tabductServer({ capabilities, endpoint, secret, serverName, options }: AgentProcess): acp.McpServer {
  const tools = CHAT_TOOLSETS.join(',');
  if (capabilities.mcpCapabilities?.http) {
    const url = tools ? `${endpoint}?tools=${tools}` : endpoint;
    return { type: 'http', name: serverName, url, headers: [{ name: 'Authorization', value: `Bearer ${secret}` }] };
  }
  if (isRemote(options.agent)) {
    const cause = `${options.agent.title} cannot use MCP over HTTP, so over ssh it would have no browser tools.`;
    throw new Problem(cause, 'Update it, or run it on this computer.');
  }
  return {
    name: serverName,
    command: process.execPath,
    args: [join(import.meta.dirname, 'mcp.cjs'), ...(tools ? ['--tools', tools] : [])],
    env: [
      { name: 'TABDUCT_HOME', value: options.home },
      { name: 'TABDUCT_CHAT_TOKEN', value: secret },
    ],
  };
}
