import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findOnPath, thisMachine } from '../../src/setup/machine.ts';
import { freePort } from '../../src/trial/loopback.ts';
import { until } from '../../src/trial/until.ts';
import { put } from './sandbox.ts';

export const needsLinux = {
  skip: process.platform !== 'linux' && 'It starts an sshd of its own, which is arranged for Linux.',
};

/** Starts a program that ends with the test, and waits until its log matches. */
export async function daemon(t, command, args, ready) {
  const child = spawn(command, args, { stdio: ['ignore', 'ignore', 'pipe'] });
  const exited = once(child, 'exit');
  t.after(() => child.kill() && exited);
  let log = '';
  child.stderr.on('data', (text) => {
    log += text;
  });
  await until(() => ready.test(log) || child.exitCode !== null, { what: command });
  assert.match(log, ready);
}

/** An sshd on loopback with keys of its own. Returns the arguments by which ssh reaches it as `desktop`. */
export async function startSshd(t, { dir, userHome }, restrictedCommand) {
  const at = (name) => join(dir, name);
  for (const key of ['host', 'user', 'restricted'])
    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', at(key)]);
  const publicKey = (name) => readFileSync(at(`${name}.pub`), 'utf8');
  put(at('authorized'), `${publicKey('user')}restrict,command="${restrictedCommand}" ${publicKey('restricted')}`);
  put(at('known'), `desktop ${publicKey('host')}`);
  const port = await freePort();
  const settings = `ListenAddress 127.0.0.1:${port}
HostKey ${at('host')}
AuthorizedKeysFile ${at('authorized')}
SetEnv "HOME=${userHome}"
PidFile none
StrictModes no
PermitUserRC no
PasswordAuthentication no
KbdInteractiveAuthentication no
`;
  // As root, sshd wants the empty folder that its service unit would make.
  if (process.getuid() === 0) mkdirSync('/run/sshd', { recursive: true });
  const sshd = findOnPath('sshd', thisMachine()) ?? '/usr/sbin/sshd';
  await daemon(t, sshd, ['-D', '-e', '-f', put(at('sshd_config'), settings)], /Server listening/);
  const config = `HostName 127.0.0.1\nPort ${port}\nHostKeyAlias desktop\nUserKnownHostsFile ${at('known')}\nIdentitiesOnly yes\n`;
  put(at('ssh_config'), config);
  return (key) => ['-F', at('ssh_config'), '-i', at(key), '-o', 'BatchMode=yes'];
}
