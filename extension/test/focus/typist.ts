import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { until } from '../rig/index.ts';

/** What xterm writes among the keys when it loses the focus. */
export const FOCUS_LOST = '\x1b[O';

/** A user in another program: an xterm that logs each key that reaches it, and each change of its focus. */
export class Typist {
  static async start({ desktop, dir }) {
    const typist = new Typist();
    typist.desktop = desktop;
    typist.log = join(dir, 'typed');
    const script = String.raw`stty raw -echo; printf '\033[?1004h'; exec cat > "$0"`;
    await desktop.launch('xterm', [
      '-T',
      'typist',
      '-geometry',
      '30x5+1300+1000',
      '-e',
      'sh',
      '-c',
      script,
      typist.log,
    ]);
    typist.window = await until(() => desktop.xdotool('search', '--onlyvisible', '--name', '^typist$'));
    await until(() => typist.#read() !== undefined);
    return typist;
  }

  async takeFocus() {
    await until(async () => {
      await this.desktop.xdotool('windowactivate', this.window);
      await this.desktop.xdotool('type', '.');
      return this.#read().endsWith('.') && (await this.desktop.xdotool('getwindowfocus')) === this.window;
    });
  }

  /** Types into whatever has the focus for as long as `work` runs. Resolves with what was sent and what arrived. */
  async typeDuring(work) {
    const start = await this.#mark();
    let sent = '';
    let working = true;
    const typing = (async () => {
      for (; working; sent += '0123456789') await this.desktop.xdotool('type', '--delay', '20', '0123456789');
    })();
    try {
      await work();
    } finally {
      working = false;
      await typing;
    }
    if ((await this.desktop.xdotool('getwindowfocus')) !== this.window) await this.takeFocus();
    const end = (await this.#mark()) - 1;
    return { sent, arrived: this.#read().slice(start, end) };
  }

  async expectUndisturbed(work) {
    const { sent, arrived } = await this.typeDuring(work);
    assert.equal(arrived, sent, 'the focus moved, or a key was lost');
  }

  /** Keys arrive in order, so once this one is logged all earlier ones are. Resolves with the log's length. */
  async #mark() {
    const marks = () => this.#read().split('m').length;
    const before = marks();
    await this.desktop.xdotool('type', 'm');
    await until(() => marks() > before);
    return this.#read().lastIndexOf('m') + 1;
  }

  #read() {
    return readFileSync(this.log, 'utf8');
  }
}
