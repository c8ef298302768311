import type { Control } from '../../../../protocol/generated/types.ts';
import { WireCode, WireError } from '../../../../protocol/wire/errors.ts';
import { methods } from '../../../../protocol/wire/methods.ts';
import { browsersFile, type KnownBrowsers, notStarted } from '../state/browsers.ts';
import type { StateFile } from '../state/state-file.ts';
import type { Instance } from './instance.ts';
import { ABSENCE_MS, RETURN_MS } from './limits.ts';
import type { Notices } from './notices.ts';

const MAX_LABEL_LENGTH = 64;
const labelOrder = new Intl.Collator('en', { numeric: true });

/** A browser that dropped out without being stopped. It was closed, or is about to reconnect. */
class Absence {
  /** Resolves when the browser is back, or has had its time. */
  readonly wait: Promise<void>;
  /** What the user asked of all browsers meanwhile. */
  readonly missed: Control[] = [];
  end = (): void => {};

  constructor(forget: () => void) {
    this.wait = new Promise((resolve) => {
      const timers = [setTimeout(resolve, RETURN_MS), setTimeout(forget, ABSENCE_MS)];
      this.end = () => {
        for (const timer of timers) clearTimeout(timer);
        forget();
        resolve();
      };
    });
  }
}

/** The connected browsers, and what is remembered of them. */
export class Instances {
  private readonly connected = new Map<string, Instance>();
  private readonly absent = new Map<string, Absence>();
  private readonly file: StateFile<KnownBrowsers>;
  private readonly started: Set<string>;
  private silent: KnownBrowsers['silent'];
  private closing = false;

  constructor(
    home: string,
    private readonly notices: Notices,
  ) {
    this.file = browsersFile(home);
    const known = this.file.read();
    this.started = new Set(known?.started);
    this.silent = known?.silent;
    for (const id of known?.connected ?? []) this.expect(id);
  }

  /** In an order that does not depend on who connected first. */
  all(): Instance[] {
    return [...this.connected.values()].sort((a, b) => labelOrder.compare(a.label, b.label));
  }

  /** Waits a moment for a browser that is reconnecting. */
  async find(id: string): Promise<Instance | undefined> {
    await this.absent.get(id)?.wait;
    return this.connected.get(id);
  }

  /** Waits for all that are reconnecting, so that the first one back is not taken for the only one. */
  async settled(): Promise<Instance[]> {
    for (const { wait } of [...this.absent.values()]) await wait;
    return this.all();
  }

  async add(instance: Instance): Promise<void> {
    const { id, peer, hello } = instance;
    if (hello.autoJoin && this.started.size === 0) throw notStarted();
    // The holder of the id is either a copy of the profile, or this profile's last connection, whose end the ping shows.
    await this.connected.get(id)?.answers();
    if (this.connected.get(id)?.peer.isOpen) {
      throw new WireError(WireCode.instanceTaken, `A connected browser has the id ${id}.`, 'Take a new id.');
    }
    this.rename(instance, instance.label);
    this.connected.set(id, instance);
    this.started.add(id);
    this.catchUp(instance);
    this.save();
    void peer.closed.then(() => this.remove(instance));
  }

  /** Numbers the label if another connected browser has it. */
  rename(instance: Instance, wanted: string): void {
    const others = this.all().filter(({ id }) => id !== instance.id);
    const taken = new Set(others.map(({ label }) => label));
    let label = wanted;
    for (let number = 2; taken.has(label); number++) label = `${wanted.slice(0, MAX_LABEL_LENGTH - 5)} ${number}`;
    instance.label = label;
  }

  /** A worker that died comes back with its shares, so it must not miss a revocation. */
  keepForAbsent(control: Control, id?: string): void {
    if (control.action === 'set_silent' && !id) {
      // Silent is a setting, so it also has to reach a browser that stays closed for days.
      this.silent = { on: control.silent, told: [...this.connected.keys()] };
      this.save();
      return;
    }
    for (const [absentId, { missed }] of this.absent) if (!id || id === absentId) missed.push(control);
  }

  /** Forgets the Start of one browser, or of all. */
  forgetStart(id?: string): void {
    if (id) this.started.delete(id);
    else this.started.clear();
    this.save();
  }

  /** Ends every connection, and leaves the file as it is for the next hub. */
  close(): void {
    this.closing = true;
    for (const { end } of this.absent.values()) end();
    for (const { peer } of this.connected.values()) peer.close();
    this.connected.clear();
  }

  /** Sends what the browser missed, ahead of any call. */
  private catchUp({ id, peer }: Instance): void {
    const absence = this.absent.get(id);
    const missed = absence?.missed ?? [];
    if (this.silent && !this.silent.told.includes(id)) {
      this.silent.told.push(id);
      missed.push({ action: 'set_silent', silent: this.silent.on });
    }
    for (const control of missed) {
      if (control.action === 'stop') this.started.delete(id);
      peer.request(methods.control, control).catch(() => {});
    }
    absence?.end();
  }

  private remove(instance: Instance): void {
    if (this.connected.get(instance.id) !== instance) return;
    this.connected.delete(instance.id);
    if (this.started.has(instance.id)) this.expect(instance.id);
    this.save();
  }

  private expect(id: string): void {
    this.absent.set(id, new Absence(() => this.absent.delete(id)));
  }

  private save(): void {
    if (this.closing) return;
    const known = { started: [...this.started], connected: [...this.connected.keys()], silent: this.silent };
    this.notices.attempt(this.file.path, () => this.file.write(known));
  }
}
