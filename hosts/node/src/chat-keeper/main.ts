// Ends the agents of a chat process that died without doing so. Each input line lists those that run now.
import { createInterface } from 'node:readline';
import { endTree, type Reach } from '../chat/agents/process-tree.ts';

let running: [number, Reach, number[]][] = [];

process.title = 'tabduct-chat-keeper';
createInterface({ input: process.stdin })
  .on('line', (line) => {
    running = JSON.parse(line);
  })
  .on('close', () => {
    for (const [pid, reach, seen] of running) void endTree(pid, reach, seen);
  });
