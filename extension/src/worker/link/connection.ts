import { NATIVE_HOST_NAME, PROTOCOL_VERSION } from '../../../../protocol/constants.ts';
import { errorResult, ToolError } from '../../../../protocol/errors.ts';
import type { CallParams, CallResult, HelloParams, HelloResult } from '../../../../protocol/generated/types.ts';
import { messageOf, WireCode, WireError } from '../../../../protocol/wire/errors.ts';
import { MAX_FRAME_TO_HOST } from '../../../../protocol/wire/limits.ts';
import { methods } from '../../../../protocol/wire/methods.ts';
import { Peer } from '../../../../protocol/wire/peer.ts';
import { checkVersion } from '../../../../protocol/wire/version.ts';
import { t } from '../../ui/shared/text.ts';
import type { CallChannel, LinkServices } from './contract.ts';

const HELLO_TIMEOUT_MS = 30_000;

/** The host ended or stayed silent before its hello. That may be chance, so it is worth another try at once. */
export class HostLost extends WireError {
  constructor(cause: string) {
    super(WireCode.unavailable, cause, t('linkFix_lost'));
  }
}

/** One run of the host, from launch to the end of its port. */
export class Connection {
  readonly peer: Peer;
  private capabilities: string[] = [];
  private portError = '';
  private accepting = true;
  private readonly calls = new Map<number, AbortController>();

  constructor(private readonly services: LinkServices) {
    const port = chrome.runtime.connectNative(NATIVE_HOST_NAME);
    const peer = new Peer({
      maxFrameBytes: MAX_FRAME_TO_HOST,
      send: (message) => port.postMessage(message),
      close: () => port.disconnect(),
    });
    this.peer = peer;
    port.onMessage.addListener((message) => peer.receive(message));
    port.onDisconnect.addListener(() => {
      this.portError = chrome.runtime.lastError?.message ?? '';
      peer.close();
    });
    void peer.closed.then(() => this.endCalls());
    peer.handle(methods.ping, () => ({}));
    peer.handle(methods.call, (params, id) => this.call(params, id));
    peer.listen(methods.cancel, ({ id }) => this.calls.get(id)?.abort());
    peer.handle(methods.visibleTabs, async ({ agent }) => ({
      tabs: this.accepting ? await services.visibleTabs(agent) : [],
    }));
    peer.handle(methods.summarize, () => services.summarize());
  }

  /** Throws a WireError that names the broken link and its fix. */
  async hello(identity: Pick<HelloParams, 'instanceId' | 'label' | 'autoJoin'>): Promise<HelloResult> {
    const params = {
      ...identity,
      protocolVersion: PROTOCOL_VERSION,
      version: chrome.runtime.getManifest().version,
      tools: this.services.tools,
      capabilities: ['control', 'files', 'chat'],
    };
    const result = await this.peer.request(methods.hello, params, HELLO_TIMEOUT_MS).catch((error) => {
      throw error instanceof WireError ? error : this.explainSilence();
    });
    checkVersion(PROTOCOL_VERSION, result.protocolVersion);
    this.capabilities = result.capabilities ?? [];
    return result;
  }

  offers(capability: 'control' | 'files' | 'restart' | 'chat'): boolean {
    return this.peer.isOpen && this.capabilities.includes(capability);
  }

  /** Aborts the calls in flight and refuses new ones. */
  endCalls(): void {
    this.accepting = false;
    for (const controller of this.calls.values()) controller.abort();
  }

  private async call(params: CallParams, id: number): Promise<CallResult> {
    if (!this.accepting) {
      const next = 'Ask the user to press Start in the Tabduct popup.';
      return errorResult(new ToolError('NO_BROWSER', 'The user stopped this browser.', next, 'not_started'));
    }
    const controller = new AbortController();
    this.calls.set(id, controller);
    try {
      return await this.services.call(params, this.channel(id, controller.signal));
    } finally {
      this.calls.delete(id);
    }
  }

  private channel(callId: number, signal: AbortSignal): CallChannel {
    const { peer } = this;
    const withFiles = async <T>(ask: () => Promise<T>): Promise<T> => {
      try {
        if (!this.offers('files')) throw new Error('The host does not read files.');
        return await ask();
      } catch (error) {
        throw new ToolError('FILE_FAILED', messageOf(error), 'Give the absolute path of a file of at most 100 MiB.');
      }
    };
    return {
      signal,
      progress: (message) => peer.notify(methods.progress, { id: callId, message }),
      hasFiles: this.offers('files'),
      statFile: (path) => withFiles(() => peer.request(methods.statFile, { callId, path })),
      readFile: async (path, offset, length) =>
        (await withFiles(() => peer.request(methods.readFile, { callId, path, offset, length }))).data,
    };
  }

  /** Chrome gives these reasons as English text in every locale, with no code. */
  private explainSilence(): WireError {
    const { portError } = this;
    const lasting = (cause: string, fix: string): WireError => new WireError(WireCode.unavailable, cause, fix);
    const register = t('linkFix_register');
    if (this.peer.isOpen) return lasting(t('linkSilent'), t('linkFix_doctor'));
    if (/not found/i.test(portError)) return lasting(t('linkUnregistered'), register);
    if (/administrator/i.test(portError)) {
      return lasting(t('linkPolicy'), t('linkFix_policy', NATIVE_HOST_NAME));
    }
    if (/forbidden/i.test(portError)) return lasting(t('linkForbidden'), register);
    return new HostLost(t('linkEnded', portError).trim());
  }
}
