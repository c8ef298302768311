import { spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { homedir, userInfo } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { parse } from 'dotenv';
import { modelVariables } from '../../builtin/models/variables.ts';
import { Problem } from '../../state/problem.ts';
import type { FoundAgent } from './definitions.ts';
import { BUILTIN } from './known.ts';
import { endTree } from './process-tree.ts';

const SHELL_TIMEOUT_MS = 5000;
const PATH_FRESH_MS = 60_000;
const MARK = 'tabduct-path';

let cached: { at: number; path: Promise<string> } | undefined;

export const envFilePath = (home: string): string => join(home, 'agents.env');

/** The keys and other variables that the user gives every agent. */
export function readEnvFile(home: string): Record<string, string> {
  const path = envFilePath(home);
  if (!existsSync(path)) return {};
  const text = new TextDecoder().decode(readFileSync(path));
  if (text.includes('\0')) throw new Problem(`${path} is saved as UTF-16.`, 'Save it as UTF-8.');
  return parse(text);
}

/** A browser starts its hosts with the desktop's PATH, which lacks what shells and version managers add. */
export function userPath(): Promise<string> {
  if (!cached || Date.now() - cached.at > PATH_FRESH_MS) {
    const path = loginShellPath().then((login) => {
      const installers = ['.local/bin', '.opencode/bin', '.bun/bin'].map((folder) => join(homedir(), folder));
      const all = [login, process.env.PATH ?? '', ...installers, dirname(process.execPath)];
      return [...new Set(all.flatMap((list) => list.split(delimiter)).filter(Boolean))].join(delimiter);
    });
    cached = { at: Date.now(), path };
  }
  return cached.path;
}

/** The environment of an agent's process. A shell's variables stand in for the hub's, so what it has unset stays unset. */
export function agentEnv(agent: FoundAgent, fromFile: Record<string, string>, cwd: string): NodeJS.ProcessEnv {
  const { shellEnv } = agent;
  // Windows spells it Path, and would keep one of the two at random.
  const inherited = Object.entries(shellEnv ? {} : process.env).filter(([name]) => name.toUpperCase() !== 'PATH');
  const env: NodeJS.ProcessEnv = {
    HOME: homedir(),
    ...Object.fromEntries(inherited),
    ...agent.env,
    ...fromFile,
    ...shellEnv,
    // The built-in agent's key is of no use to another, which could print or send it.
    ...(agent.name === BUILTIN ? modelVariables(shellEnv, fromFile, process.env) : modelVariables()),
    PATH: (shellEnv ? [agent.path, fromFile.PATH] : [fromFile.PATH, agent.path]).filter(Boolean).join(delimiter),
    // Some programs believe this rather than the real folder.
    PWD: cwd,
  };
  // Calls to the hub carry the chat's token and the user's pages, which a proxy must not get.
  const listed = env.no_proxy ?? env.NO_PROXY;
  const direct = listed === '*' ? listed : [listed, '127.0.0.1'].filter(Boolean).join(',');
  return { ...env, NO_PROXY: direct, no_proxy: direct };
}

/** Empty on Windows, where programs get the user's PATH anyway, and if the shell fails or hangs. */
function loginShellPath(): Promise<string> {
  if (process.platform === 'win32') return Promise.resolve('');
  // Interactive too, since version managers live in .bashrc and .zshrc. Detached, or it would take over the terminal.
  const script = `echo ${MARK}; printenv PATH`;
  const shell = spawn(process.env.SHELL || userInfo().shell || '/bin/sh', ['-i', '-l', '-c', script], {
    stdio: ['ignore', 'pipe', 'ignore'],
    detached: true,
  });
  return new Promise((resolve) => {
    let output = '';
    const found = (): string | undefined => new RegExp(`${MARK}\n(.*)\n`).exec(output)?.[1];
    const timer = setTimeout(() => void (shell.pid && endTree(shell.pid, 'group').then(finish)), SHELL_TIMEOUT_MS);
    const finish = (): void => {
      clearTimeout(timer);
      shell.stdout.destroy();
      resolve(found() ?? '');
    };
    // A program that the profile starts may hold the pipe open, so the answer counts, not the pipe's end.
    shell.stdout.setEncoding('utf8').on('data', (text: string) => {
      output += text;
      if (found() !== undefined) finish();
    });
    shell.on('error', finish).on('close', finish);
  });
}
