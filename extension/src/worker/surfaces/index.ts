import type { UserServices } from '../state/services.ts';
import { servePages } from './pages.ts';

/** Call it as the worker starts: Chrome wakes a worker only for listeners that were added in its first turn. */
export function startSurfaces(ready: Promise<UserServices>): void {
  servePages(ready, { list: () => [], dismiss: () => undefined, onChange: () => undefined });
}
