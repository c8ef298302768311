import { createServer } from 'node:http';
import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { IDLE_MS } from './limits.ts';

/** Longer than clients keep an idle connection, so that none sends a call into one that is closing. */
const KEEP_ALIVE_MS = IDLE_MS + 60_000;
/** How long a closing hub waits for its last replies to be read. */
const FLUSH_MS = 1000;

/** Node's `close` leaves open the connections that are busy or were never used, on which clients would miss the next hub. */
export class HttpServer {
  readonly server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS });
  private readonly idle = new Set<Socket>();

  constructor() {
    this.server.on('connection', (socket) => {
      this.idle.add(socket.on('close', () => this.idle.delete(socket)));
    });
    this.server.on('request', ({ socket }, response) => {
      this.idle.delete(socket);
      response.on('finish', () => {
        if (!this.server.listening) socket.destroySoon();
        else if (!socket.destroyed) this.idle.add(socket);
      });
    });
  }

  /** Frees the port at once, and resolves when the replies under way have gone out. */
  async close(): Promise<void> {
    const drained = new Promise((resolve) => this.server.close(resolve));
    for (const socket of this.idle) socket.destroy();
    await Promise.race([drained, sleep(FLUSH_MS)]);
    this.server.closeAllConnections();
  }
}
