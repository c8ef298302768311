import { readFileSync } from 'node:fs';
import { declarations } from '../../../../protocol/generated/declarations.ts';
import { callTool, errorCodeOf, textOf } from '../client/call-tool.ts';
import { describeError } from '../setup/report.ts';
import { stateHome } from '../state/home.ts';
import { Tokens } from '../state/tokens.ts';
import { Exit, exitCodeFor } from './exit-codes.ts';
import { parseInvocation, quote, UsageError } from './flags.ts';
import { generalHelp, toolHelp } from './help.ts';
import { print, saveImages, writeLine } from './output.ts';

/** Each names one agent session or one terminal. An agent's every command has a new parent, so that cannot serve. */
const CONVERSATION_VARIABLES = [
  'CLAUDE_CODE_SESSION_ID',
  'CODEX_THREAD_ID',
  'TMUX_PANE',
  'TERM_SESSION_ID',
  'WT_SESSION',
];

function conversation({ env }: NodeJS.Process): string {
  const ids = CONVERSATION_VARIABLES.map((name) => env[name]).filter(Boolean);
  return (env.TABDUCT_CONVERSATION || ['shell', ...ids].join(' ')).slice(0, 200);
}

async function run([name, ...words]: string[]): Promise<number> {
  if (name === undefined || name === '--help' || name === '-h') {
    writeLine(name ? process.stdout : process.stderr, generalHelp());
    return name ? Exit.ok : Exit.usage;
  }
  const tool = Object.values(declarations).find((each) => each.name === name.replaceAll('-', '_'));
  if (!tool) throw new UsageError(`There is no tool ${quote(name)}. The tool's name comes first.`);
  const { args, json, help, out, agent } = parseInvocation(tool, words, () =>
    new TextDecoder().decode(readFileSync(0)),
  );
  if (help) {
    writeLine(process.stdout, toolHelp(tool));
    return Exit.ok;
  }
  if (tool.name === 'screenshot' && out?.toLowerCase().endsWith('.png')) args.format ??= 'png';
  if (agent !== undefined) await checkAgent(agent);

  const result = await callTool(tool.name, args, { agent, conversation: conversation(process) });
  const code = result.isError ? errorCodeOf(result) : undefined;
  try {
    print({ ok: !code, code, text: textOf(result), images: saveImages(result, out) }, json);
  } catch (error) {
    throw new UsageError(`The image could not be saved: ${describeError(error)}.`);
  }
  if (out && !code && !result.content.some(({ type }) => type === 'image')) {
    writeLine(
      process.stderr,
      `${tool.name} gave no image, so ${out} was not written. Redirect the output to save text.`,
    );
  }
  return code ? exitCodeFor(code) : Exit.ok;
}

async function checkAgent(name: string): Promise<void> {
  await new Tokens(stateHome()).get(name).catch((error: unknown) => {
    throw new UsageError(describeError(error));
  });
}

function fail(error: unknown): number {
  const usage = error instanceof UsageError;
  const text = `${describeError(error)}${usage ? ' See `tabduct call [tool] --help`.' : ''}`;
  print({ ok: false, code: usage ? 'USAGE' : 'UNREACHABLE', text }, process.argv.includes('--json'));
  return usage ? Exit.usage : Exit.unreachable;
}

run(process.argv.slice(2))
  .catch(fail)
  .then((code) => {
    process.exitCode = code;
  });
