import { randomInt } from 'node:crypto';
import { basename } from 'node:path';

/** Below the ports that Linux and macOS hand out by themselves. */
const REMOTE_PORTS = [20_000, 32_000] as const;

export const isRemote = ({ command: [program = ''] }: { command: string[] }): boolean =>
  /^ssh(\.exe)?$/i.test(basename(program));

/** The same ssh command, which also carries the hub's port to a loopback port of the other machine. */
export function withTunnel([ssh = 'ssh', ...rest]: string[], hubPort: number): { command: string[]; port: number } {
  const port = randomInt(...REMOTE_PORTS);
  const options = [
    // If another program has the port, the agent must not start and send it the token.
    'ExitOnForwardFailure=yes',
    // Nobody could answer a question.
    'BatchMode=yes',
    // A shared connection would keep the tunnel after the chat.
    'ControlPath=none',
    'ServerAliveInterval=15',
  ];
  const tunnel = ['-T', '-R', `127.0.0.1:${port}:127.0.0.1:${hubPort}`];
  return { command: [ssh, ...tunnel, ...options.flatMap((option) => ['-o', option]), ...rest], port };
}
