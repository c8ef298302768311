import type { Machine } from '../machine.ts';

export interface Setting {
  home: string;
  machine: Machine;
}

export interface Finding {
  status: 'ok' | 'warn' | 'fail' | 'skip';
  detail: string;
  /** What the user should do. */
  fix?: string;
  /** What `--fix` does. It never grants anything, nor brings back what the user revoked. */
  mend?: () => unknown;
}

export const ok = (detail: string): Finding => ({ status: 'ok', detail });
export const skip = (detail: string): Finding => ({ status: 'skip', detail });

const fault =
  (status: 'warn' | 'fail') =>
  (detail: string, fix: string, mend?: Finding['mend']): Finding => ({ status, detail, fix, mend });

export const warn = fault('warn');
export const fail = fault('fail');

export const RUN_FIX = 'Run `tabduct doctor --fix`.';
