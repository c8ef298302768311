import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { hubStatus } from '../../../hosts/node/src/state/hub-client.ts';
import { until } from '../rig/index.ts';
import { hostOf, killWorker, reattachWorker } from './processes.ts';

const BUTTONS = 500;
/** The request is synchronous, so the server has counted a click before its call returns. */
const pageFor = (caller) => `<body onclick="
    const request = new XMLHttpRequest();
    request.open('POST', '/clicked?${caller}-' + event.target.id, false);
    request.send()">
  ${Array.from({ length: BUTTONS }, (_, index) => `<button id="b${index}">${index}</button>`).join('')}`;

/** How many times a click may have happened, by what its caller was told. */
const ALLOWED = { done: [1], not_started: [0], unknown: [0, 1] };

/** Kills one link of the chain while clients click, and checks what they were told against what the site saw. */
export class KillDrill {
  /** Counts of done, not_started and unknown. */
  outcomes = { done: 0, not_started: 0, unknown: 0 };
  #clicks = new Map();
  #told = new Map();

  /** `wakeWorker` stands in for the alarm, which takes up to 30 s. */
  constructor(rig, { wakeWorker = false } = {}) {
    this.rig = rig;
    this.wakeWorker = wakeWorker;
  }

  async setUp() {
    this.rig.site.route('/clicked', (request, response) => {
      const key = request.url.split('?')[1];
      this.#clicks.set(key, (this.#clicks.get(key) ?? 0) + 1);
      response.end();
    });
    const eras = ['modern', 'legacy', 'legacy'];
    this.callers = await Promise.all(eras.map(async (era) => ({ client: await this.rig.client({ era }) })));
    await this.#openTabs();
  }

  /** Resolves with the milliseconds from the kill until every shared tab is listed again. */
  async round(victim, delayMs) {
    const kill = await this.#aim(victim);
    let killedAt = 0;
    const clicking = this.callers.map(async (caller) => {
      while (!killedAt) await this.#click(caller, () => killedAt);
    });
    await sleep(delayMs);
    killedAt = performance.now();
    await kill();
    await Promise.all(clicking);
    const recoveredAt = await this.#recover(victim);
    for (const [key, outcome] of this.#told) {
      const count = this.#clicks.get(key) ?? 0;
      assert.ok(ALLOWED[outcome].includes(count), `${key} was reported as ${outcome} and ran ${count} times`);
    }
    return recoveredAt - killedAt;
  }

  async #aim(victim) {
    const { rig } = this;
    if (victim === 'browser') return () => rig.kill();
    if (victim === 'worker') return () => killWorker(rig);
    const { pid } = victim === 'hub' ? await hubStatus(rig.home) : hostOf(rig);
    return () => process.kill(pid, 'SIGKILL');
  }

  async #click(caller, killed) {
    const id = `b${caller.next++}`;
    const args = { tabId: caller.tab.tabId, selector: `#${id}` };
    // When the hub itself dies, the client's request fails, which tells it no more than `unknown` does.
    const reply = await caller.client.call('click', args).catch((error) => {
      assert.ok(killed(), error);
      assert.doesNotMatch(error.message, /timed out/i);
      return { isError: true, text: 'Outcome: unknown' };
    });
    assert.ok(!reply.isError || killed(), reply.text);
    const outcome = reply.isError ? /^Outcome: (not_started|unknown)/m.exec(reply.text)?.[1] : 'done';
    assert.ok(outcome, `No outcome in: ${reply.text}`);
    this.outcomes[outcome]++;
    this.#told.set(`${caller.page}-${id}`, outcome);
  }

  async #recover(victim) {
    const { rig, callers } = this;
    if (victim === 'browser') await rig.restart();
    if (victim === 'worker' && this.wakeWorker) await rig.view();
    const expected = victim === 'browser' ? ['No tab is shared'] : callers.map(({ tab }) => `${tab.tabId} `);
    const isBack = async () => {
      const listed = await callers[0].client.ok('list_tabs');
      return expected.every((part) => listed.includes(part));
    };
    await until(isBack, { what: `the service after the ${victim}'s death`, timeoutMs: 60_000 });
    const recoveredAt = performance.now();
    if (victim === 'worker') await reattachWorker(rig);
    if (victim === 'browser' || callers.some(({ next }) => next > BUTTONS / 2)) await this.#openTabs();
    return recoveredAt;
  }

  async #openTabs() {
    await this.rig.closeTabs();
    for (const caller of this.callers) {
      const page = crypto.randomUUID();
      Object.assign(caller, { page, next: 0, tab: await this.rig.openShared(pageFor(page)) });
    }
  }
}
