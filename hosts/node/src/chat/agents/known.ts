export interface KnownAgent {
  name: string;
  title: string;
  /** How it speaks ACP, once its program is on PATH. */
  command: string[];
  /** Its id in the ACP registry. */
  registryId: string;
}

export const BUILTIN = 'builtin';

const known = (name: string, title: string, command: string, registryId = name): KnownAgent => ({
  name,
  title,
  command: command.split(' '),
  registryId,
});

export const KNOWN_AGENTS: KnownAgent[] = [
  known('claude', 'Claude Code', 'claude-agent-acp', 'claude-acp'),
  known('codex', 'Codex', 'codex-acp', 'codex-acp'),
  // Cursor also installs it as `agent`, a name that other programs use too.
  known('cursor', 'Cursor', 'cursor-agent acp'),
  known('gemini', 'Gemini CLI', 'gemini --acp'),
  known('antigravity', 'Antigravity', 'agy_acp_server', 'antigravity-acp'),
  known('opencode', 'OpenCode', 'opencode acp'),
  known('qoder', 'Qoder', 'qodercli --acp'),
  known('kilo', 'Kilo', 'kilo acp'),
  known('cline', 'Cline', 'cline --acp'),
  known('codebuddy', 'CodeBuddy', 'codebuddy --acp', 'codebuddy-code'),
  known('grok', 'Grok', 'grok agent stdio', 'grok-build'),
];
