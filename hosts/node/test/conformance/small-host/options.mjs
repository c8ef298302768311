import { homedir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';

// Not strict, because the browser appends arguments of its own (1.1).
export const { values: options } = parseArgs({ strict: false });

/** Whether `--fault=<name>` asks for this clause to be broken on purpose. */
export const fault = (name) => options.fault === name;

export const home = process.env.TABDUCT_HOME || join(homedir(), '.tabduct');
export const port = Number(process.env.TABDUCT_PORT || 12311);
export const deadlineMs = Number(options.deadline ?? 50_000);
