import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { promisify } from 'node:util';
import { until } from '../../../hosts/node/src/trial/until.ts';

/** For the `skip` option of a test that needs a desktop. */
export const needsLinux = process.platform !== 'linux' && 'needs Xvfb and openbox, which run only on Linux';

/** An X display of its own, with a window manager. */
export class Desktop {
  display = '';
  #programs = [];

  static async start(home) {
    const desktop = new Desktop();
    desktop.home = home;
    const args = ['-displayfd', '1', '-screen', '0', '1600x1200x24', '-nolisten', 'tcp', '-noreset'];
    const server = await desktop.launch('Xvfb', args, ['ignore', 'pipe', 'ignore']);
    const [number] = await once(server.stdout, 'data');
    desktop.display = `:${String(number).trim()}`;
    await desktop.launch('openbox', ['--sm-disable']);
    await until(() => desktop.xdotool('get_num_desktops'), { what: 'the window manager' });
    return desktop;
  }

  get env() {
    return { PATH: process.env.PATH, HOME: this.home, DISPLAY: this.display };
  }

  /** Starts a program on this display. It ends with the desktop. */
  async launch(command, args, stdio = 'ignore') {
    const program = spawn(command, args, { env: this.env, stdio });
    await once(program, 'spawn');
    this.#programs.unshift({ program, exited: once(program, 'exit') });
    return program;
  }

  async xdotool(...args) {
    const { stdout } = await promisify(execFile)('xdotool', args, { env: this.env });
    return stdout.trim();
  }

  async close() {
    for (const { program, exited } of this.#programs) {
      program.kill();
      await exited;
    }
  }
}
