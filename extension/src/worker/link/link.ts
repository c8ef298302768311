import type { ChatNotice, ChatParams, ChatRequestName, ChatResult } from '../../../../protocol/chat.ts';
import type { Agent, AuditEvent, Control as WireControl } from '../../../../protocol/generated/types.ts';
import { messageOf, WireCode, WireError } from '../../../../protocol/wire/errors.ts';
import { methods } from '../../../../protocol/wire/methods.ts';
import { stored } from '../../browser/storage.ts';
import { hideSecretsIn } from '../../saved/echoes.ts';
import { t } from '../../ui/shared/text.ts';
import { Connection, HostLost } from './connection.ts';
import type { Control, Link, LinkServices, LinkStatus, OtherBrowser, OutputFile } from './contract.ts';
import { browserName, cleanLabel, type Identity, newInstanceId } from './identity.ts';
import { saveFile } from './save-file.ts';
import { keepWaking, onWakeUp } from './wake-ups.ts';

/** The waits after failures in a row. After the last, only wake-ups try again. */
const RETRY_MS = [0, 100, 250, 1000, 2000, 4000, 8000];
/** A host that ends this often without a word is reported as broken. */
const QUIET_FAILURES = 3;
const MIN_WAKE_UP_GAP_MS = 2000;
/** Longer than the host waits for other browsers. */
const ANSWER_MS = 8000;
const MAX_UNSENT_EVENTS = 1000;
/** The fields of chat requests that hold a page's words, and go to a model without being a result. */
const FROM_PAGES = new Set(['page', 'otherPages', 'steps']);

const slot = stored<Identity>('link', 1);

export async function createLink(services: LinkServices): Promise<Link> {
  let identity = await slot.load();
  if (!identity) {
    identity = { instanceId: newInstanceId(), label: browserName(), wish: 'unset' };
    await slot.save(identity);
  }
  await keepWaking(identity.wish !== 'stopped');
  return new HostLink(services, identity);
}

/** Keeps this browser connected to its host for as long as the user wants it to be. */
class HostLink implements Link {
  status: LinkStatus = { state: 'stopped' };
  agents: Agent[] = [];
  private connection?: Connection;
  /** The end of a stopped connection. Until then the hub would take this profile for a copy of itself. */
  private stopping?: Promise<unknown>;
  private failures = 0;
  private lastAttempt = 0;
  private retry?: ReturnType<typeof setTimeout>;
  private readonly listeners: (() => void)[] = [];
  private readonly chatListeners: ((notice: ChatNotice) => void)[] = [];
  private readonly unsentEvents: AuditEvent[] = [];

  constructor(
    private readonly services: LinkServices,
    private readonly identity: Identity,
  ) {
    if (identity.wish === 'started') this.status = { state: 'connecting' };
    onWakeUp(() => Date.now() - this.lastAttempt > MIN_WAKE_UP_GAP_MS && this.connect());
    void this.connect();
  }

  get instanceId(): string {
    return this.identity.instanceId;
  }

  get label(): string {
    return this.identity.label;
  }

  onChange(listener: () => void): void {
    this.listeners.push(listener);
  }

  /** Resolves once the first attempt has ended, in whichever state. */
  async start(): Promise<void> {
    await this.stopping;
    if (this.ready) return;
    this.detach()?.peer.close();
    this.failures = 0;
    this.status = { state: 'connecting' };
    await Promise.all([this.remember({ wish: 'started' }), keepWaking(true), this.connect()]);
  }

  async stop(): Promise<void> {
    (await this.windDown())?.peer.close();
  }

  async stopAll(): Promise<string[]> {
    const unanswered = this.relay({ action: 'stop' });
    // This browser's agents are cut off first, and do not go on while a silent browser is waited for.
    const connection = await this.windDown();
    return unanswered.finally(() => connection?.peer.close());
  }

  controlOthers(control: Control, instanceId?: string): Promise<string[]> {
    return this.relay(control, instanceId);
  }

  async restartHub(): Promise<void> {
    const { ready } = this;
    if (!ready) return this.start();
    if (ready.offers('restart')) await ready.peer.request(methods.restart, {}, ANSWER_MS).catch(() => {});
    ready.peer.close();
  }

  async setLabel(text: string): Promise<void> {
    const wanted = { label: cleanLabel(text) };
    const kept = await this.ready?.peer.request(methods.label, wanted, ANSWER_MS).catch(() => wanted);
    await this.remember({ label: (kept ?? wanted).label });
  }

  async otherBrowsers(): Promise<OtherBrowser[]> {
    const { ready } = this;
    if (!ready?.offers('control')) return [];
    return (await ready.peer.request(methods.listBrowsers, {}, ANSWER_MS).catch(() => undefined))?.browsers ?? [];
  }

  saveFile(file: OutputFile): Promise<string> {
    return saveFile(this.ready, file);
  }

  audit(event: AuditEvent): void {
    if (this.ready) this.ready.peer.notify(methods.audit, event);
    else if (this.unsentEvents.push(event) > MAX_UNSENT_EVENTS) this.unsentEvents.shift();
  }

  async chat<Name extends ChatRequestName>(name: Name, params: ChatParams<Name>): Promise<ChatResult<Name>> {
    const { ready } = this;
    if (!ready) throw new WireError(WireCode.unavailable, t('linkStopped'), t('linkFix_start'));
    if (!ready.offers('chat')) throw new WireError(WireCode.unavailable, t('linkNoChat'), t('linkFix_chat'));
    const told = Object.entries(params).map(([key, value]) => [
      key,
      value && FROM_PAGES.has(key) ? hideSecretsIn(value) : value,
    ]);
    return (await ready.peer.request(methods.chatRequest, {
      name,
      params: Object.fromEntries(told),
    })) as ChatResult<Name>;
  }

  onChatNotice(listener: (notice: ChatNotice) => void): void {
    this.chatListeners.push(listener);
  }

  private get ready(): Connection | undefined {
    return this.status.state === 'connected' ? this.connection : undefined;
  }

  private async connect(): Promise<void> {
    const { instanceId, label, wish } = this.identity;
    if (this.connection?.peer.isOpen || wish === 'stopped') return;
    clearTimeout(this.retry);
    this.lastAttempt = Date.now();
    const connection = this.open();
    try {
      const result = await connection.hello({ instanceId, label, autoJoin: wish === 'unset' });
      if (this.connection !== connection) return;
      const { endpoint, token, notices, agents = this.agents } = result;
      this.failures = 0;
      this.agents = agents;
      this.status = { state: 'connected', endpoint, token, notices };
      this.sendEvents(connection);
      void this.remember({ wish: 'started', label: result.label ?? this.label });
    } catch (error) {
      if (this.connection === connection) this.failed(error);
      return;
    }
    void connection.peer.closed.then(() => {
      if (this.connection !== connection) return;
      this.detach();
      this.show({ state: 'connecting' });
      void this.connect();
    });
  }

  private open(): Connection {
    const connection = new Connection(this.services);
    const { peer } = connection;
    this.connection = connection;
    peer.listen(methods.agents, ({ agents, token }) => {
      this.agents = agents;
      this.show(this.status.state === 'connected' && token ? { ...this.status, token } : this.status);
    });
    peer.listen(methods.chatNotice, (notice) => {
      for (const listener of this.chatListeners) listener(notice as ChatNotice);
    });
    peer.handle(methods.control, async (control) => {
      if (control.action !== 'stop') await this.services.control(control);
      // The timer lets the answer leave first.
      else await this.windDown().finally(() => setTimeout(() => peer.close()));
      return {};
    });
    return connection;
  }

  private failed(error: unknown): void {
    this.detach()?.peer.close();
    const idTaken = error instanceof WireError && error.code === WireCode.instanceTaken;
    if (idTaken) void this.remember({ instanceId: newInstanceId() });
    // A profile that the user never started has nothing to complain of.
    else if (this.identity.wish === 'unset') return;
    const delay = RETRY_MS[this.failures++];
    if (delay !== undefined) this.retry = setTimeout(() => this.connect(), delay);
    if ((idTaken || error instanceof HostLost) && this.failures < QUIET_FAILURES) return;
    const fix = (error instanceof WireError && error.fix) || t('linkFix_doctor');
    this.show({ state: 'broken', cause: messageOf(error), fix });
  }

  /** Stops this browser, and returns its connection for the caller to close. */
  private async windDown(): Promise<Connection | undefined> {
    const { ready } = this;
    const connection = this.detach();
    connection?.endCalls();
    if (connection) this.stopping = connection.peer.closed;
    if (!ready) connection?.peer.close();
    this.status = { state: 'stopped' };
    try {
      await Promise.all([this.remember({ wish: 'stopped' }), keepWaking(false), this.services.stopped()]);
    } catch (error) {
      connection?.peer.close();
      throw error;
    }
    if (ready) this.sendEvents(ready);
    await ready?.peer.request(methods.stop, {}, ANSWER_MS).catch(() => {});
    return ready;
  }

  private async relay(control: WireControl, instanceId?: string): Promise<string[]> {
    const { ready } = this;
    const unreached = [instanceId ?? t('linkOtherBrowsers')];
    // While this browser reconnects, others may be connected, and silence would claim that they had obeyed.
    if (!ready) return instanceId || this.status.state === 'connecting' ? unreached : [];
    if (!ready.offers('control')) return [];
    const answer = ready.peer.request(methods.controlBrowsers, { control, instanceId }, ANSWER_MS);
    return (await answer.catch(() => undefined))?.unanswered ?? unreached;
  }

  private detach(): Connection | undefined {
    const { connection } = this;
    this.connection = undefined;
    clearTimeout(this.retry);
    return connection;
  }

  private sendEvents({ peer }: Connection): void {
    for (const event of this.unsentEvents.splice(0)) peer.notify(methods.audit, event);
  }

  private remember(change: Partial<Identity>): Promise<void> {
    Object.assign(this.identity, change);
    this.show(this.status);
    return slot.save({ ...this.identity });
  }

  private show(status: LinkStatus): void {
    this.status = status;
    for (const listener of this.listeners) listener();
  }
}
