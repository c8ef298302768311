import { createInterface } from 'node:readline/promises';
import { text } from 'node:stream/consumers';

/** Reads a pipe to its end, or one line from a terminal without showing it. */
export async function readSecret(question: string): Promise<string> {
  if (!process.stdin.isTTY) return text(process.stdin);
  process.stderr.write(question);
  // With a terminal and no output, readline turns the echo off and prints nothing itself.
  const prompt = createInterface({ input: process.stdin, terminal: true });
  try {
    return await prompt.question('');
  } finally {
    prompt.close();
    process.stderr.write('\n');
  }
}
