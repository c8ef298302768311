import { join } from 'node:path';
import { isRecord } from '../../../../../protocol/wire/json.ts';
import { ensureHome } from '../../state/home.ts';
import { withLock } from '../../state/lock.ts';
import { Problem } from '../../state/problem.ts';
import { StateFile } from '../../state/state-file.ts';
import { BUILTIN } from './known.ts';

const NAME = /^[a-z0-9][a-z0-9._-]{0,63}$/i;

export interface AgentDefinition {
  name: string;
  title: string;
  command: string[];
  env?: Record<string, string>;
  /** Where the program was found when it was added, since that shell's PATH may be its own. */
  foundIn?: string;
  /** The working folder of chats that name none. */
  folder?: string;
}

const isDefinition = (value: unknown): value is AgentDefinition =>
  isRecord(value) &&
  Array.isArray(value.command) &&
  value.command.length > 0 &&
  [value.name, value.title, ...value.command].every((text) => typeof text === 'string');
const isList = (value: unknown): value is AgentDefinition[] => Array.isArray(value) && value.every(isDefinition);

export const sameName = (one: string, other: string): boolean => one.toLowerCase() === other.toLowerCase();

export function checkAgentName(name: string): void {
  if (NAME.test(name) && !sameName(name, BUILTIN)) return;
  throw new Problem(
    `${JSON.stringify(name.slice(0, 80))} cannot be an agent's name.`,
    `Use up to 64 letters, digits, dots, hyphens and underscores, and not "${BUILTIN}".`,
  );
}

/** The agents from `tabduct agent add` and `install`. Every use reads the file, so a change takes effect at once. */
export class AddedAgents {
  private readonly file: StateFile<AgentDefinition[]>;

  constructor(private readonly home: string) {
    this.file = new StateFile(join(home, 'agents.json'), 1, isList);
  }

  list(): AgentDefinition[] {
    return this.file.read() ?? [];
  }

  /** Resolves with whether it replaced one of that name. */
  put(definition: AgentDefinition): Promise<boolean> {
    checkAgentName(definition.name);
    return this.replace(definition.name, [definition]);
  }

  /** Resolves with whether there was one. */
  remove(name: string): Promise<boolean> {
    return this.replace(name, []);
  }

  private replace(name: string, by: AgentDefinition[]): Promise<boolean> {
    ensureHome(this.home);
    return withLock(join(this.home, 'agents.lock'), () => {
      const all = this.list();
      const others = all.filter((other) => !sameName(other.name, name));
      this.file.write([...others, ...by]);
      return others.length < all.length;
    });
  }
}
