import { createServer } from 'node:net';
import { messageOf } from '../../../../../protocol/wire/errors.ts';
import { isRecord } from '../../../../../protocol/wire/json.ts';
import { errorCodeOf } from '../../client/call-tool.ts';
import { type Message, post, VERSION_KEY } from '../../mcp/post.ts';
import { ensureHub, type HubConnection, hubStatus, stopHub } from '../../state/hub-client.ts';
import { CONVERSATION_HEADER, type HubStatus } from '../../state/hub-messages.ts';
import { Problem } from '../../state/problem.ts';
import { Tokens } from '../../state/tokens.ts';
import { isNewer, VERSION } from '../../state/version.ts';
import { appVersion, extensionDir, packageRoot } from '../app.ts';
import { installLaunchers } from '../register.ts';
import { preferredPort, readRegistration } from '../registration.ts';
import { type Finding, fail, ok, RUN_FIX, type Setting, skip, warn } from './finding.ts';

const ANSWER_TIMEOUT_MS = 20_000;
const RESTART = 'Run `tabduct hub stop`; the hub starts again by itself.';
const META = { [VERSION_KEY]: '2026-07-28', 'io.modelcontextprotocol/clientCapabilities': {} };

/** The links from the hub onwards. Each is checked only when the one before it holds. */
export class HubChecks {
  private connection?: HubConnection;
  private portProblem?: Problem;
  private portWorks = false;
  private tokenWorks = false;

  private constructor(
    private readonly setting: Setting,
    private readonly startedHere: boolean,
    readonly browserConnected: boolean,
  ) {}

  /** Comes before any check, since trying the launcher starts a hub too. */
  static async begin(setting: Setting): Promise<HubChecks> {
    // A hub that does not answer is running, and its own check says the rest.
    const status = await hubStatus(setting.home).catch(() => ({ instances: [] }));
    return new HubChecks(setting, !status, Boolean(status?.instances.length));
  }

  async hub(): Promise<Finding> {
    const { home } = this.setting;
    const port = preferredPort(home);
    try {
      this.connection = await ensureHub({ home, port, takeOver: false });
    } catch (error) {
      if (!(error instanceof Problem) || !this.startedHere || (await isFree(port))) throw error;
      this.portProblem = error;
      return skip('Cannot start without its port');
    }
    const { version, notices } = this.connection.status;
    if (notices.length > 0) return warn(notices.join(' '), 'Deal with that, then run `tabduct doctor` again.');
    return ok(this.startedHere ? 'Was not running, and starts' : `Running, version ${version}`);
  }

  async port(): Promise<Finding> {
    if (this.portProblem) throw this.portProblem;
    if (!this.status) return skip('Needs the hub');
    const { endpoint, port } = this.status;
    const { status } = await this.ask(this.status, {}, 'tools/list').catch((error: unknown) => {
      throw new Problem(`The hub runs, but ${endpoint} does not answer: ${messageOf(error)}.`, RESTART);
    });
    this.portWorks = status === 401;
    if (!this.portWorks) return fail(`${endpoint} answers ${status} to a request with no token.`, RESTART);
    const wanted = preferredPort(this.setting.home);
    if (port === wanted) return ok(`${endpoint} answers`);
    return warn(
      `The hub holds port ${port}, but ${wanted} is set here.`,
      'Run `tabduct register`, or unset TABDUCT_PORT.',
    );
  }

  async token(): Promise<Finding> {
    if (!this.status || !this.portWorks) return skip('Needs the port');
    const { status, result } = await this.askWithToken(this.status, 'tools/list');
    if (!Array.isArray(result?.tools)) return fail(`The hub answers ${status} to the default token.`, RESTART);
    this.tokenWorks = true;
    return ok(`The default token lists ${result.tools.length} tools`);
  }

  browsers(): Finding {
    if (!this.status) return skip('Needs the hub');
    const { length } = this.status.instances;
    if (length > 0) return ok(`${length} connected`);
    const folder = extensionDir(readRegistration(this.setting.home)?.app ?? packageRoot);
    return fail(
      'No browser is connected.',
      `Open Tabduct's popup and press Start. If the extension is missing, open chrome://extensions, switch on Developer mode and load ${folder} unpacked.`,
    );
  }

  /** Reports no part of the result, which names the user's tabs. */
  async call(): Promise<Finding> {
    if (!this.status?.instances.length || !this.tokenWorks) return skip('Needs the token and a browser');
    for (const { instanceId } of this.status.instances) {
      const { result } = await this.askWithToken(this.status, 'tools/call', {
        name: 'list_tabs',
        arguments: { instanceId },
      });
      const content = Array.isArray(result?.content) ? result.content : undefined;
      if (content && !result?.isError) continue;
      return fail(
        `list_tabs gave ${content ? errorCodeOf({ content }) : 'no result'} in browser ${instanceId}.`,
        'Reload the extension at chrome://extensions.',
      );
    }
    return ok('list_tabs answers');
  }

  versions(): Finding {
    const app = readRegistration(this.setting.home)?.app ?? packageRoot;
    const registered = versionAt(app);
    const extensions = this.status?.instances.map(({ version }) => version) ?? [];
    const newer = [registered, this.status?.version, ...extensions].find((each) => each && isNewer(each, VERSION));
    if (newer) return warn(`This command is ${VERSION}, and another part ${newer}.`, 'Update this copy of Tabduct.');
    if (registered && registered !== VERSION) {
      const detail = `This command is ${VERSION}, and the registered copy ${registered}.`;
      return warn(detail, RUN_FIX, () => installLaunchers(this.setting));
    }
    if (this.status && this.status.version !== VERSION) {
      return warn(`This command is ${VERSION}, and the running hub ${this.status.version}.`, RUN_FIX, () =>
        this.takeOver(),
      );
    }
    const stale = extensions.find((version) => version !== VERSION);
    if (stale)
      return warn(`This command is ${VERSION}, and an extension ${stale}.`, 'Reload it at chrome://extensions.');
    return ok(`Every part found is ${VERSION}`);
  }

  /** A hub that was started only to be checked is not left behind. */
  async finish(): Promise<void> {
    const { home } = this.setting;
    this.connection?.close();
    if (this.connection && this.startedHere && !(await hubStatus(home))?.instances.length) await stopHub(home);
  }

  private get status(): HubStatus | undefined {
    return this.connection?.status;
  }

  private async takeOver(): Promise<void> {
    this.connection?.close();
    this.connection = await ensureHub({ home: this.setting.home, port: this.status?.port });
  }

  private async askWithToken(hub: HubStatus, method: string, params?: Message): Promise<Answer> {
    const { secret } = await new Tokens(this.setting.home).get();
    return this.ask(hub, { authorization: `Bearer ${secret}`, [CONVERSATION_HEADER]: 'doctor' }, method, params);
  }

  private async ask(
    hub: HubStatus,
    headers: Record<string, string>,
    method: string,
    params?: Message,
  ): Promise<Answer> {
    const answer: Answer = {};
    answer.status = await post({
      url: hub.endpoint,
      headers,
      message: { jsonrpc: '2.0', id: 1, method, params: { ...params, _meta: META } },
      signal: AbortSignal.timeout(ANSWER_TIMEOUT_MS),
      onMessage({ result }: Message): void {
        if (isRecord(result)) answer.result = result;
      },
    });
    return answer;
  }
}

interface Answer {
  status?: number;
  result?: Message;
}

function versionAt(app: string): string | undefined {
  try {
    return appVersion(app);
  } catch {
    // The launcher's check reports a copy that is gone.
    return undefined;
  }
}

function isFree(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const server = createServer().on('error', () => resolve(false));
    server.listen(port, '127.0.0.1', () => server.close(() => resolve(true)));
  });
}
