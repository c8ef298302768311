import { originOf } from '../../consent/origins.ts';
import type { Lineage } from './addresses.ts';

interface FramePlace {
  parentFrameId: number;
  url?: string;
  /** Where the frame is going. A new document's first requests can come before its commit is announced. */
  next?: string;
  /** The origins of the documents that it held before. */
  earlier?: Set<string>;
}

export interface Source {
  tabId: number;
  frameId: number;
  parentFrameId?: number;
  /** The document's origin, which is right even while the frame changes document. "null" when it is opaque. */
  initiator?: string;
}

function lineageOf(top: string | undefined, frames: (string | undefined)[]): Lineage | undefined {
  // about:blank, srcdoc and data: documents show what their parents put there.
  const origins = frames.flatMap((url) => (url === undefined || /^(?:about|data):/.test(url) ? [] : originOf(url)));
  return top === undefined ? undefined : [originOf(top), ...new Set(origins)];
}

/** Where each frame of the followed tabs is, so that an event is judged as it arrives, with no round trip. */
export class Lineages {
  readonly #tabs = new Map<number, Map<number, FramePlace>>();

  listen(): void {
    chrome.webNavigation.onCommitted.addListener(({ tabId, frameId, parentFrameId, url }) => {
      const frames = this.#tabs.get(tabId);
      if (!frames) return;
      if (frameId === 0) {
        frames.clear();
        // Frames that come back from the back-forward cache commit nothing.
        void this.#survey(tabId, frames);
      }
      const { url: left, earlier = new Set<string>() } = frames.get(frameId) ?? {};
      frames.set(frameId, { parentFrameId, url, earlier: left ? earlier.add(originOf(left)) : earlier });
    });
  }

  follow(tabId: number): void {
    if (this.#tabs.has(tabId)) return;
    const frames = new Map<number, FramePlace>();
    this.#tabs.set(tabId, frames);
    void this.#survey(tabId, frames);
  }

  drop(tabId: number): void {
    this.#tabs.delete(tabId);
  }

  /** For the request that loads a frame's next document. */
  ofNavigation({ tabId, frameId, parentFrameId = -1 }: Source, url: string): Lineage | undefined {
    const frames = this.#tabs.get(tabId);
    frames?.set(frameId, { ...frames.get(frameId), parentFrameId, next: url });
    return frameId === 0 ? [originOf(url)] : this.of({ tabId, frameId: parentFrameId });
  }

  /** Undefined when it is not known, and then nothing may be recorded. */
  of({ tabId, frameId, parentFrameId, initiator }: Source): Lineage | undefined {
    const origin = initiator?.startsWith('http') ? initiator : undefined;
    if (frameId === 0 && origin) return [origin];
    const frames = this.#tabs.get(tabId);
    const below = [origin];
    let id = frameId;
    for (let parent = parentFrameId; id > 0; parent = undefined) {
      const place = frames?.get(id);
      below.push(place?.url, place?.next);
      id = place?.parentFrameId ?? parent ?? -1;
    }
    const top = id === 0 ? frames?.get(0)?.url : undefined;
    return lineageOf(top, below);
  }

  /** For an event that may come from any frame that the page has or had. */
  ofWholePage(tabId: number): Lineage | undefined {
    const frames = this.#tabs.get(tabId);
    const inner = [...(frames ?? [])].filter(([frameId]) => frameId !== 0);
    const urls = inner.flatMap(([, { url, next, earlier = [] }]) => [url, next, ...earlier]);
    return lineageOf(frames?.get(0)?.url, urls);
  }

  async #survey(tabId: number, frames: Map<number, FramePlace>): Promise<void> {
    const found = await chrome.webNavigation.getAllFrames({ tabId }).catch(() => null);
    for (const { frameId, parentFrameId, url } of found ?? []) {
      frames.set(frameId, { parentFrameId, url, ...frames.get(frameId) });
    }
  }
}
