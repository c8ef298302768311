import type { Cdp } from '../../hosts/node/src/trial/cdp.ts';
import { Session } from '../../hosts/node/src/trial/session.ts';
import { loadIn } from './drivers/floor.ts';
import { percentile } from './meter.ts';
import { machineAtRest } from './processes.ts';

/** Median milliseconds to the load event, by where the page is loaded. */
export type UnsharedFigures = Record<string, number>;

/** What a person's own tabs pay for Tabduct: `url` loads beside a tab that is shared on the same host. */
export async function timeUnshared(ours: Cdp, bare: Cdp, url: string, rounds: number): Promise<UnsharedFigures> {
  const otherSite = Object.assign(new URL(url), { hostname: 'localhost' }).href;
  const places = [
    { name: 'A browser without Tabduct', cdp: bare, url },
    { name: 'Another site than the shared one', cdp: ours, url: otherSite },
    { name: "The shared tab's site", cdp: ours, url },
  ];
  const lanes = await Promise.all(
    places.map(async (place) => {
      const { targetId } = await place.cdp.send('Target.createTarget', { url: 'about:blank' });
      const tab = await Session.attach(place.cdp, targetId);
      await tab.send('Page.enable');
      return { ...place, tab, times: [] as number[] };
    }),
  );
  for (let round = 0; round <= rounds; round++) {
    for (const { tab, url, times } of lanes) {
      await tab.send('Page.bringToFront');
      await machineAtRest();
      const start = performance.now();
      await loadIn(tab, `${url}?${round}`);
      if (round > 0) times.push(performance.now() - start);
    }
  }
  for (const { cdp, tab } of lanes) await cdp.send('Target.closeTarget', { targetId: tab.targetId });
  return Object.fromEntries(lanes.map(({ name, times }) => [name, percentile(times, 0.5)]));
}
