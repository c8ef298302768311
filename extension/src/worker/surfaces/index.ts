import { startChat } from '../chat/index.ts';
import type { UserServices } from '../state/services.ts';
import { startBadge } from './badge.ts';
import { startFirstRun } from './first-run.ts';
import { startGroups } from './groups.ts';
import { startNotifications } from './notifications.ts';
import { startOffers } from './offers.ts';
import { servePages } from './pages.ts';
import { startShortcuts } from './shortcuts.ts';

/** Call it as the worker starts: Chrome wakes a worker only for listeners that were added in its first turn. */
export function startSurfaces(ready: Promise<UserServices>): void {
  const offers = startOffers(ready);
  servePages(ready, offers);
  startNotifications(ready);
  startShortcuts(ready);
  startChat(ready);
  startFirstRun();
  ready.then(startBadge);
  // Some Chromium-based browsers have no tab groups.
  if (chrome.tabGroups) startGroups(ready, offers);
}
