import { existsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { type AgentDefinition, checkAgentName } from '../chat/agents/added.ts';
import { KNOWN_AGENTS } from '../chat/agents/known.ts';
import { isRemote } from '../chat/agents/remote.ts';
import { findOnPath, thisMachine } from '../setup/machine.ts';
import { Problem } from '../state/problem.ts';

const isFile = (path: string): boolean => {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
};

/** A definition that means the same later, from another folder and without this shell's PATH. */
export function defineAgent(
  name: string,
  [program = '', ...args]: string[],
  flags: { title?: string; folder?: string },
): AgentDefinition {
  checkAgentName(name);
  const isPath = /[\\/]/.test(program);
  const found = isPath ? resolve(program) : findOnPath(program.replace(/\.(exe|cmd)$/i, ''), thisMachine());
  if (!found || !isFile(found)) {
    const fix = /\s/.test(program)
      ? 'Leave out the quotes round the whole command.'
      : 'Install it, or give its full path.';
    throw new Problem(`The program ${JSON.stringify(program)} was not found.`, fix);
  }
  const remote = isRemote({ command: [program] });
  const folder = flags.folder && !remote ? resolve(flags.folder) : flags.folder;
  if (folder && !remote && !statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Problem(`There is no folder ${folder}.`, 'Give a folder that exists.');
  }
  // A folder counts only if it is written as a path: `my.agent` may be a module, and `.` the working folder.
  const isLocal = (arg: string): boolean =>
    /^\.\.?[\\/]./.test(arg) ? existsSync(arg) : /[.\\/]/.test(arg) && isFile(arg);
  const anchor = (arg: string): string => (!remote && isLocal(arg) ? resolve(arg) : arg);
  return {
    name,
    title: flags.title?.trim().slice(0, 64) || (KNOWN_AGENTS.find((known) => known.name === name)?.title ?? name),
    command: [isPath ? found : program, ...args.map(anchor)],
    foundIn: isPath ? undefined : resolve(dirname(found)),
    folder,
  };
}
