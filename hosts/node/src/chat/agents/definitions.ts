import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { commandName } from '../../setup/command-name.ts';
import { findOnPath, thisMachine } from '../../setup/machine.ts';
import { AddedAgents, type AgentDefinition, sameName } from './added.ts';
import { userPath } from './environment.ts';
import { BUILTIN, KNOWN_AGENTS } from './known.ts';

export interface FoundAgent extends AgentDefinition {
  /** The PATH to run it with. */
  path: string;
  /** Set if its program is missing: the command that puts this right. */
  hint?: string;
  /** For a task from a shell: that shell's variables, which win over the env file. */
  shellEnv?: Record<string, string>;
}

/** Every agent that a chat could run, the installed ones first. An added one replaces a known one of its name. */
export async function findAgents(home: string, shellPath?: string): Promise<FoundAgent[]> {
  const machine = thisMachine();
  const usualPath = [shellPath, await userPath()].filter(Boolean).join(delimiter);
  const tabduct = commandName(home, { ...machine, env: { PATH: usualPath } });
  const locate = (definition: AgentDefinition, hint: string): FoundAgent => {
    const [program = ''] = definition.command;
    const { foundIn } = definition;
    const find = (PATH?: string): string | undefined => findOnPath(program, { ...machine, env: { PATH } });
    // Only if need be: put first, a folder such as /usr/bin would hide the user's own python or node.
    const usual = !foundIn || (!isAbsolute(program) && find(usualPath) === find(foundIn));
    const path = usual ? usualPath : `${foundIn}${delimiter}${usualPath}`;
    const found = isAbsolute(program) ? existsSync(program) : find(path);
    return { ...definition, path, ...(!found && { hint: `${tabduct} agent ${hint}` }) };
  };
  const added = new AddedAgents(home).list();
  const known = KNOWN_AGENTS.filter(({ name }) => !added.some((other) => sameName(other.name, name)));
  const builtin = [process.execPath, join(import.meta.dirname, 'builtin.cjs')];
  const all = [
    ...added.map((agent) => locate(agent, `add ${agent.name} -- <command>`)),
    ...known.map(({ name, title, command }) => locate({ name, title, command }, `install ${name}`)),
    { name: BUILTIN, title: 'Built-in agent', command: builtin, path: usualPath },
  ];
  return [...all.filter(({ hint }: FoundAgent) => !hint), ...all.filter(({ hint }: FoundAgent) => hint)];
}
