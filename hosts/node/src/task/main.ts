import { readFileSync, statSync } from 'node:fs';
import { basename, extname, resolve } from 'node:path';
import { Command, CommanderError } from 'commander';
import { lookup } from 'mrmime';
import type { Upload } from '../../../../protocol/generated/chat-types.ts';
import { Exit } from '../call/exit-codes.ts';
import { writeLine } from '../call/output.ts';
import { checkUploadSize } from '../chat/history/attachments.ts';
import { describeError } from '../setup/report.ts';
import { Problem } from '../state/problem.ts';
import { runTask } from './run.ts';

interface Flags {
  agent: string;
  folder?: string;
  attach: string[];
  yes?: boolean;
  json?: boolean;
}

const MAX_TEXT_CHARS = 200_000;
const EXIT_CODES = `
Exit codes: 0 done; 1 the agent failed, crashed, refused or reached its limit; 2 the command is wrong;
3 the hub cannot be reached; 4 the agent needs a sign-in; 130 stopped.`;

function readUploads(paths: string[]): Upload[] {
  const missing = paths.find((path) => !statSync(path, { throwIfNoEntry: false })?.isFile());
  if (missing !== undefined)
    throw new Problem(`There is no file ${missing}.`, 'Attach files one by one, or give a --folder.');
  checkUploadSize(paths.reduce((sum, path) => sum + statSync(path).size, 0));
  return paths.map((path) => ({
    name: basename(path),
    mimeType: lookup(extname(path)) ?? 'application/octet-stream',
    data: readFileSync(path, 'base64'),
  }));
}

const program = new Command('tabduct task').description('Runs agents on the tabs that you share.').exitOverride();

program
  .command('run')
  .description("run one task with the default token's access, and stream the answer")
  .argument('<text...>', 'the task, or - to read it from standard input')
  .requiredOption('--agent <name>', 'one of `tabduct agent list`')
  .option('--folder <path>', "the agent's working folder (default: this one)")
  .option(
    '--attach <file>',
    'attach a file; repeat it for more',
    (path: string, paths: string[]) => [...paths, path],
    [],
  )
  .option('-y, --yes', "allow the agent's own permission requests; Tabduct's cards still ask")
  .option('--json', 'print each event as a line of JSON')
  .addHelpText('after', EXIT_CODES)
  .action(async (words: string[], { agent, folder, attach, yes, json }: Flags) => {
    const given = words.join(' ');
    const text = given === '-' ? new TextDecoder().decode(readFileSync(0)) : given;
    if (text.includes('\0')) throw new Error('The task is not UTF-8 text. Save it as UTF-8.');
    if (text.length > MAX_TEXT_CHARS)
      throw new Problem(`A task can have ${MAX_TEXT_CHARS} characters.`, 'Put the rest in a file, and --attach it.');
    // A full path stays as it is: it may be one on the agent's own machine.
    const settings = { autoApprove: yes, folder: folder && (/^[/~]/.test(folder) ? folder : resolve(folder)) };
    process.exitCode = await runTask({ agent, text, uploads: readUploads(attach), settings }, { json });
  });

program.parseAsync().catch((error: unknown) => {
  if (!(error instanceof CommanderError)) writeLine(process.stderr, `tabduct: ${describeError(error)}`);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? Exit.ok : Exit.usage;
});
