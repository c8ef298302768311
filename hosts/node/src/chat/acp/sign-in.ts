import type { AuthMethod, AuthMethodTerminal } from '@agentclientprotocol/sdk/unstable';
import type { SignInMethod } from '../../../../../protocol/generated/chat-types.ts';
import { shellQuote } from '../../setup/launcher.ts';
import type { AgentDefinition } from '../agents/added.ts';
import { isRemote } from '../agents/remote.ts';

export function signInMethods(agent: AgentDefinition, methods: AuthMethod[]): SignInMethod[] {
  return methods.map((method) => ({
    id: method.id,
    name: method.name,
    description: method.description ?? undefined,
    command: 'type' in method && method.type === 'terminal' ? terminalCommand(agent, method) : undefined,
  }));
}

/** ACP: the agent's own command with further arguments and variables, run interactively. */
function terminalCommand(agent: AgentDefinition, { args = [], env = {} }: AuthMethodTerminal): string {
  const windows = process.platform === 'win32';
  const [program = '', ...rest] = agent.command;
  const remote = isRemote(agent);
  // ssh hands its arguments to a second shell.
  const words = remote ? [program, '-t', ...rest, ...args.map(posixWord)] : [program, ...rest, ...args];
  const variables = Object.entries(remote ? {} : { ...agent.env, ...env }).filter(([name]) => /^\w+$/.test(name));
  if (!windows)
    return [...variables.map(([name, value]) => `${name}=${posixWord(value)}`), ...words.map(posixWord)].join(' ');
  const quote = (text: string): string => `'${text.replace(/['‘’‚‛]/g, '$&$&')}'`;
  return [...variables.map(([name, value]) => `$env:${name}=${quote(value)};`), '&', ...words.map(quote)].join(' ');
}

const posixWord = (word: string): string => (/^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word) ? word : shellQuote(word));
