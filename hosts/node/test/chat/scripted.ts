import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { AddedAgents } from '../../src/chat/agents/added.ts';

// Each chat process asks the login shell for its PATH, and a developer's profile may take seconds.
process.env.SHELL = 'true';

/**
 * An ACP agent for tests. Its script maps a part of the user's message to steps; any other message is echoed.
 *
 *   { say: 'text' }  { think: 'text' }      `$result` stands for the last tool result or permission answer
 *   { call: 'click', args: { selector } }   a real call to Tabduct; `$token` stands for the last result's commit token
 *   { ask: 'Run ls', input, kind }          a permission request, with the options always, allow and reject
 *   { plan: [['Read', 'completed']] }  { usage: { used, size, cost: { amount, currency } } }  { update: {…} }
 *   { hang: true }  { until: 'name' }       waits for a cancel, or for `release('name')`
 *   { crash: 'stderr' }  { fail: 'message' }  { stop: 'max_tokens' }  { child: 'plain' | 'detached' }
 *
 * Options: title, signIn (needs one), stdio (no MCP over HTTP), deaf (ignores cancel; if true, SIGTERM too), modes.
 */
export class ScriptedAgent {
  static async add(home, name, script = {}, { title = name, ...options } = {}) {
    const agent = new ScriptedAgent(join(home, 'scripted'), name, options);
    agent.script(script);
    await new AddedAgents(home).put({ name, title, command: agent.command });
    return agent;
  }

  constructor(folder, name, options = {}) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    this.name = name;
    this.options = options;
    this.file = join(folder, `${name}.json`);
    this.command = [process.execPath, join(import.meta.dirname, 'scripted-agent.mjs'), this.file];
  }

  /** Replaces the script, also for a process that runs. */
  script(script) {
    writeFileSync(this.file, JSON.stringify({ ...this.options, script }));
  }

  release(name) {
    writeFileSync(`${this.file}.${name}`, '');
  }

  /** What its processes recorded: start, session {cwd, server, env}, prompt {message, text, prompt, values}, result, child. */
  records(type) {
    const lines = existsSync(`${this.file}.log`)
      ? readFileSync(`${this.file}.log`, 'utf8').split('\n').slice(0, -1)
      : [];
    return lines.map((line) => JSON.parse(line)).filter((record) => !type || record.type === type);
  }

  /** The ids of its processes, and of their children, that still run. */
  running() {
    return [...new Set(this.records().map(({ pid }) => pid))].filter(isRunning);
  }
}

export function isRunning(pid) {
  try {
    process.kill(pid, 0);
    // A container's first process may never collect an orphan that has ended.
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
