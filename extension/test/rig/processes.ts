import { readdirSync, readFileSync } from 'node:fs';

/** The live processes whose command line names `dir`, or that were started with it as TABDUCT_HOME. Linux only. */
export function processesUsing(dir) {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      try {
        const command = readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ');
        const inherits = () => readFileSync(`/proc/${pid}/environ`, 'utf8').includes(`TABDUCT_HOME=${dir}\0`);
        return command.includes(dir) || (/tabduct|host\.cjs/.test(command) && inherits()) ? [{ pid, command }] : [];
      } catch {
        // It ended meanwhile, or belongs to another user.
        return [];
      }
    });
}
