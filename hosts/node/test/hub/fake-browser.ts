import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { PROTOCOL_VERSION } from '../../../../protocol/constants.ts';
import { declarations } from '../../../../protocol/generated/declarations.ts';
import { methods } from '../../../../protocol/wire/methods.ts';
import { streamPeer } from '../../../../protocol/wire/stream.ts';

export const text = (value, more = {}) => ({ content: [{ type: 'text', text: value }], ...more });
export const never = () => new Promise(() => {});

/** A promise that the test resolves itself, with `release`. */
export function held() {
  const controls = {};
  const promise = new Promise((release) => Object.assign(controls, { release }));
  return Object.assign(promise, controls);
}

/** Plays the extension. By default it answers a call with its own id, the tool and the tab, and records what it got. */
export class FakeBrowser {
  calls = [];
  cancelled = [];
  controls = [];
  agentLists = [];
  /** The handles that tabs/visible gives. */
  tabs = [];
  onCall = ({ tool, arguments: { tabId } }) => text(`${this.id} ${tool} ${tabId}`, { tabId });
  /** While this is a promise, the worker is stuck. */
  stuck = undefined;

  constructor(id, peer) {
    this.id = id;
    this.peer = peer;
    const answer = (method, handler) =>
      peer.handle(method, async (params, requestId) => {
        await this.stuck;
        return handler(params, requestId);
      });
    answer(methods.ping, () => ({}));
    answer(methods.call, (params, requestId) => {
      this.calls.push({ ...params, id: requestId });
      return this.onCall(params, requestId);
    });
    answer(methods.visibleTabs, () => ({ tabs: this.tabs.map((tabId) => ({ tabId, line: `${tabId} "A tab"` })) }));
    answer(methods.summarize, () => ({ tabs: [], everything: { level: 'read', wake: true }, silent: false }));
    answer(methods.control, (control) => {
      this.controls.push(control);
      return {};
    });
    peer.listen(methods.cancel, (params) => this.cancelled.push(params.id));
    peer.listen(methods.agents, (params) => this.agentLists.push(params));
  }

  /** Launches the host as Chrome would. */
  static onHost(id, script, env) {
    const host = spawn(process.execPath, [script], { env, stdio: ['pipe', 'pipe', 'inherit'] });
    const browser = new FakeBrowser(id, streamPeer(host.stdout, host.stdin, 'extension'));
    return Object.assign(browser, { host, exited: once(host, 'exit') });
  }

  async hello(changes = {}) {
    this.welcome = await this.peer.request(methods.hello, {
      protocolVersion: PROTOCOL_VERSION,
      version: '0.1.0',
      instanceId: this.id,
      label: this.id.toUpperCase(),
      tools: Object.keys(declarations),
      capabilities: ['control', 'files'],
      ...changes,
    });
    return this;
  }

  /** As when the user presses Stop, so that the hub does not wait for it to come back. */
  async stop() {
    await this.peer.request(methods.stop, {}).catch(() => {});
    await this.quit();
  }

  async quit() {
    this.peer.close();
    await this.exited;
  }
}
