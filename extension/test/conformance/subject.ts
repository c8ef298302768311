import { createServer } from 'node:net';
import { join } from 'node:path';
import { Transform } from 'node:stream';
import { listenOnLoopback } from '../../../hosts/node/src/trial/loopback.ts';
import { encodeFrame, FrameReader } from '../../../protocol/wire/frames.ts';
import { MAX_FRAME_TO_HOST } from '../../../protocol/wire/limits.ts';
import { startRig } from '../rig/index.ts';

/** Passes each message through `change`, which may drop it by returning nothing. */
function rewriting(change) {
  const reader = new FrameReader(MAX_FRAME_TO_HOST);
  return new Transform({
    async transform(piece, _encoding, done) {
      for (const message of reader.read(piece)) {
        const changed = await change(message);
        if (changed) this.push(encodeFrame(JSON.stringify(changed)));
      }
      done();
    },
  });
}

/** The built extension in a real browser, as the runner's `Subject`. */
export class RealExtension {
  /** `{inbound, outbound}`: rewrites the messages of later connections, to make the extension look broken. */
  fault = undefined;
  #early = [];
  #listener = (...streams) => this.#early.push(streams);
  #server = createServer({ noDelay: true }, (socket) => this.#accept(socket.on('error', () => {})));

  async launch() {
    const env = { RUNNER_PORT: String(await listenOnLoopback(this.#server)) };
    this.rig = await startRig({ start: false, hostScript: join(import.meta.dirname, 'relay.mjs'), env });
  }

  async close() {
    this.#server.close();
    await this.rig?.close();
  }

  onLaunch(listener) {
    this.#listener = listener;
    for (const streams of this.#early.splice(0)) listener(...streams);
  }

  pressStart() {
    return this.rig.start();
  }

  async open(html) {
    const tab = await this.rig.open(html);
    this.lastTab = tab;
    const share = (options) => tab.grant(options);
    return { tabId: await tab.handle(), url: tab.url, share, evaluate: (expression) => tab.evaluate(expression) };
  }

  async grants() {
    return (await this.rig.view()).consent;
  }

  reset() {
    return this.rig.reset();
  }

  #accept(socket) {
    if (!this.fault) return this.#listener(socket, socket);
    const { inbound = (message) => message, outbound = (message) => message } = this.fault;
    const output = rewriting((message) => inbound(message, this.rig));
    output.pipe(socket);
    this.#listener(socket.pipe(rewriting(outbound)), output);
  }
}
