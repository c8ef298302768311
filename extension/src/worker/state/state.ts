import type { Link } from '../link/contract.ts';
import { AuditTrail } from './audit-trail.ts';
import { CardDesk } from './card-desk.ts';
import type { ConsentStore } from './consent-store.ts';
import type { Names } from './names.ts';
import type { ScheduleBook } from './schedule-book.ts';

/** All that the worker knows, shared by the gate and the user's surfaces. */
export class WorkerState {
  readonly audit: AuditTrail;
  readonly desk: CardDesk;

  constructor(
    readonly link: Link,
    readonly consent: ConsentStore,
    readonly names: Names,
    readonly schedules: ScheduleBook,
  ) {
    this.audit = new AuditTrail(link, (chromeId) => this.handleOf(chromeId));
    this.desk = new CardDesk((card, decision) => this.audit.recordDecision(card, decision));
    consent.onChange((event) => this.audit.recordConsent(event));
  }

  handleOf(chromeId: number): string {
    return `${this.link.instanceId}:${this.names.tabNumber(chromeId)}`;
  }

  chromeIdOf(handle: string): number | undefined {
    const [, instanceId, number] = /^(.+):([1-9]\d*)$/.exec(handle) ?? [];
    return instanceId === this.link.instanceId ? this.names.chromeIdOf(Number(number)) : undefined;
  }
}
