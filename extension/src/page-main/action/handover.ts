import { attempt } from '../natives.ts';
import type { DialogAnswer } from './channel.ts';

/**
 * A page can open a dialog in its first script, before the worker can reach it. So a document that a step is leaving
 * passes the answer on through session storage, which only this tab and origin share.
 */
const KEY = 'tabduct-action';
const LIFETIME_MS = 20_000;

/** A sandboxed document has no storage, and a full one takes no more. */
const withStorage = <T>(use: (storage: Storage) => T): T | undefined => attempt(() => use(sessionStorage));

export function handOver(answer: DialogAnswer): void {
  withStorage((storage) => storage.setItem(KEY, JSON.stringify({ answer, until: Date.now() + LIFETIME_MS })));
}

export function takeHandover(): DialogAnswer | undefined {
  return withStorage((storage) => {
    const { answer, until } = JSON.parse(storage.getItem(KEY) ?? '{}');
    storage.removeItem(KEY);
    return Date.now() < until ? answer : undefined;
  });
}
