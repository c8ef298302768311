import { join } from 'node:path';
import type { ChatAgent } from '../../../../../protocol/generated/chat-types.ts';
import { messageOf } from '../../../../../protocol/wire/errors.ts';
import { isRecord } from '../../../../../protocol/wire/json.ts';
import { log } from '../../hub/notices.ts';
import { Problem } from '../../state/problem.ts';
import { StateFile } from '../../state/state-file.ts';
import { sameName } from './added.ts';
import { type FoundAgent, findAgents } from './definitions.ts';

/** What an agent has told of itself. */
export type AgentFacts = Partial<Pick<ChatAgent, 'options' | 'signIn' | 'commands'>>;

interface Remembered extends AgentFacts {
  name: string;
  /** The user's choices, as pairs of option id and value. */
  chosen?: [string, string][];
}

interface Stored {
  last?: string;
  agents: Remembered[];
}

const isStored = (value: unknown): value is Stored =>
  isRecord(value) && Array.isArray(value.agents) && value.agents.every(isRecord);

/** The agents, with what is remembered of each. */
export class AgentCatalog {
  private readonly file: StateFile<Stored>;
  private readonly stored: Stored;

  constructor(
    private readonly home: string,
    private readonly onChange: (agent: ChatAgent) => void,
  ) {
    this.file = new StateFile(join(home, 'agent-options.json'), 1, isStored);
    this.stored = this.file.read() ?? { agents: [] };
  }

  async list(): Promise<{ agents: ChatAgent[]; last?: string }> {
    return { agents: (await findAgents(this.home)).map((agent) => this.describe(agent)), last: this.stored.last };
  }

  /** Throws a Problem unless the agent is installed. */
  async resolve(name: string, shellEnv?: Record<string, string>): Promise<FoundAgent> {
    const all = await findAgents(this.home, shellEnv?.PATH);
    const agent = all.find((other) => sameName(other.name, name));
    if (!agent) {
      const installed = all.flatMap((other) => (other.hint ? [] : [other.name])).join(', ');
      const fix = `Choose one of ${installed}, or add it with \`tabduct agent add\`.`;
      throw new Problem(`There is no agent named ${JSON.stringify(name.slice(0, 80))}.`, fix);
    }
    if (agent.hint)
      throw new Problem(`${agent.title} needs ${agent.command[0]}, which was not found.`, `Run \`${agent.hint}\`.`);
    return { ...agent, shellEnv };
  }

  describe({ name, title, hint }: FoundAgent): ChatAgent {
    const { options = [], signIn = [], commands = [] } = this.remembered(name);
    const chosen = this.chosen(name);
    const withChoices = options.map((option) => {
      const value = chosen.get(option.id) ?? option.value;
      if (option.choices.some((choice) => choice.value === value)) return { ...option, value };
      // A model that is gone stays chosen, and fails, until the user picks another.
      return option.category === 'model' && chosen.has(option.id)
        ? { ...option, value, choices: [...option.choices, { value, name: value }] }
        : option;
    });
    return { name, title, installed: !hint, hint, options: withChoices, signIn, commands };
  }

  chosen(name: string): Map<string, string> {
    return new Map(this.remembered(name).chosen);
  }

  choose(agent: FoundAgent, optionId: string, value: string): void {
    const option = this.remembered(agent.name).options?.find(({ id }) => id === optionId);
    if (!option?.choices.some((choice) => choice.value === value)) {
      throw new Problem(`${agent.title} does not offer that choice.`, 'Choose from the list again.');
    }
    this.update(agent, { chosen: [...this.chosen(agent.name).set(optionId, value)] });
  }

  learn(agent: FoundAgent, facts: AgentFacts): void {
    this.update(agent, facts);
  }

  setLast(name: string): void {
    if (this.stored.last === name) return;
    this.stored.last = name;
    this.save();
  }

  /** On a full disk it holds for this process, and no task fails for it. */
  private save(): void {
    try {
      this.file.write(this.stored, { fsync: false });
    } catch (error) {
      log(`The agents' options were not saved: ${messageOf(error)}`);
    }
  }

  private remembered(name: string): Remembered {
    return this.stored.agents.find((agent) => agent.name === name) ?? { name };
  }

  private update(agent: FoundAgent, changes: Partial<Remembered>): void {
    const before = this.remembered(agent.name);
    const after = { ...before, ...changes };
    if (JSON.stringify(before) === JSON.stringify(after)) return;
    this.stored.agents = [...this.stored.agents.filter((other) => other !== before), after];
    this.save();
    this.onChange(this.describe(agent));
  }
}
