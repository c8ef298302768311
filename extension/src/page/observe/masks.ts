import { seeksEchoes } from '../dom/echoes.ts';
import { type Box, FRAME_SELECTOR } from '../dom/frames.ts';
import { checkVisibility, fromDocument, isElement, matches } from '../dom/native.ts';
import { isSecretField } from '../dom/secrets.ts';
import { observeDeep } from '../dom/shadow.ts';
import { queryAllDeep } from '../dom/tree.ts';
import type { PageCall } from '../messages.ts';
import { liveElementOf } from '../refs.ts';
import { boxOf, overlaps, viewportBox } from './boxes.ts';
import { echoBox, echoHolders } from './echoes.ts';
import { MediaWatch } from './media/watch.ts';
import { type View, view } from './view.ts';

/** A fenced frame shows a site that no extension can name. */
const WATCHED = `input, textarea, fencedframe, ${FRAME_SELECTOR}`;
const DRAWN: CheckVisibilityOptions = { opacityProperty: true, visibilityProperty: true };
/** Chrome gives no animation frames to a frame that is out of view or covered. */
const FRAME_WAIT_MS = 100;

export interface MaskSurvey {
  view: View;
  /** Filled secret fields. An empty one stays as it is, so that the two look different. */
  secrets: Box[];
  /** Images and videos from sites that may not be shown. */
  media: Box[];
  hasFrames: boolean;
}

function isFilledSecret(element: Element): boolean {
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) {
    return matches(element, 'fencedframe');
  }
  // Chrome draws what it offers to fill in, and keeps it out of `value`.
  const isFilled = element.value !== '' || element.validity.badInput || matches(element, ':autofill');
  return isFilled && isSecretField(element);
}

function nextFrame(): Promise<void> {
  return new Promise((resolve) => {
    // A task posted from an animation frame runs once that frame has gone to the compositor.
    requestAnimationFrame(() => void scheduler.postTask(resolve));
    setTimeout(resolve, FRAME_WAIT_MS);
  });
}

/** Notes in every frame that the page draws whether a secret field or a frame moved, came or went. */
class MaskWatch {
  private readonly pictures?: MediaWatch;
  private readonly elements: Set<Element>;
  private readonly observer = new MutationObserver((records) => {
    this.adopt(records);
    this.follow();
  });
  private readonly stopObserving = observeDeep(this.observer, { childList: true });
  private readonly first: Map<Element, string>;
  private readonly moved = new Set<Element>();
  private animationFrame = 0;
  readonly secrets: Box[];

  constructor(
    private readonly wholePage: boolean,
    private readonly deadline: number,
    shownMedia?: string[],
  ) {
    this.pictures = shownMedia && new MediaWatch(new Set(shownMedia), wholePage);
    this.elements = new Set(queryAllDeep(WATCHED));
    const places = this.places();
    this.first = new Map([...places].map(([element, box]) => [element, JSON.stringify(box)]));
    this.secrets = [...places].flatMap(([element, box]) => (matches(element, FRAME_SELECTOR) ? [] : box));
    this.follow();
  }

  get media(): Box[] {
    return this.pictures?.boxes ?? [];
  }

  get hasFrames(): boolean {
    // A PDF's viewer is a frame that shows nothing but the document itself.
    if (fromDocument('contentType') === 'application/pdf') return false;
    return [...this.first.keys()].some((element) => matches(element, FRAME_SELECTOR));
  }

  /** Whether something could come into the picture, or leave it, by a scroll that the page has not heard of yet. */
  get hasSecrets(): boolean {
    return [...this.elements].some(isFilledSecret) || echoHolders().length > 0 || this.pictures?.hasAny === true;
  }

  /** A frame that was there from the start counts only if it is among `frames`. */
  hasMoved(frames: Element[]): boolean {
    this.compare();
    const counts = (element: Element): boolean =>
      !matches(element, FRAME_SELECTOR) || !this.first.has(element) || frames.includes(element);
    return [...this.moved].some(counts) || this.pictures?.hasChanged() === true;
  }

  stop(): void {
    cancelAnimationFrame(this.animationFrame);
    this.stopObserving();
  }

  /** Asks for frames only while there is something to follow: a hundred documents that draw at once take seconds. */
  private follow(): void {
    if (Date.now() >= this.deadline) this.stop();
    else if (!this.animationFrame && (this.elements.size > 0 || this.pictures || seeksEchoes())) {
      this.animationFrame = requestAnimationFrame(() => {
        this.animationFrame = 0;
        // Before a capture beyond the viewport, Chrome shrinks the viewport to one pixel for a moment.
        if (innerWidth > 1) this.compare();
        this.follow();
      });
    }
  }

  private adopt(records: MutationRecord[]): void {
    for (const added of records.flatMap(({ addedNodes }) => [...addedNodes]).filter(isElement)) {
      this.pictures?.adopt(added);
      if (matches(added, WATCHED)) this.elements.add(added);
      for (const element of queryAllDeep(WATCHED, added)) this.elements.add(element);
    }
  }

  private places(): Map<Element, Box> {
    const viewport = viewportBox();
    const drawn = [...this.elements].filter(
      (element) =>
        (matches(element, FRAME_SELECTOR) && checkVisibility(element, { visibilityProperty: true })) ||
        (isFilledSecret(element) && checkVisibility(element, DRAWN)),
    );
    const places = [
      ...drawn.map((element) => [element, boxOf(element)] as const),
      ...echoHolders()
        .map((element) => [element, echoBox(element)] as const)
        .filter(([, { width }]) => width > 0),
    ];
    return new Map(places.filter(([, box]) => this.wholePage || overlaps(box, viewport)));
  }

  private compare(): void {
    this.adopt(this.observer.takeRecords());
    this.pictures?.compare();
    const now = this.places();
    for (const element of [...now.keys(), ...this.first.keys()]) {
      if (JSON.stringify(now.get(element)) !== this.first.get(element)) this.moved.add(element);
    }
  }
}

const watches = new Map<string, MaskWatch>();

interface MaskOrder {
  id: string;
  wholePage: boolean;
  /** The capture itself makes this document draw. */
  redrawn?: boolean;
  /** Images and videos from any other address are masked. Left out: none is. */
  shownMedia?: string[];
}

/** Answers once the page has drawn what was surveyed, so that the capture is no older than the survey. */
export async function watchMasks(
  { id, wholePage, redrawn, shownMedia }: MaskOrder,
  call: PageCall,
): Promise<MaskSurvey> {
  const watch = new MaskWatch(wholePage, call.deadline, shownMedia);
  const survey = { view: view(), secrets: watch.secrets, media: watch.media, hasFrames: watch.hasFrames };
  watches.set(id, watch);
  setTimeout(() => watches.delete(id), call.deadline - Date.now());
  if (!redrawn) await nextFrame();
  return survey;
}

/** Ends the watch. `frames` are the refs of the frame elements that are masked, or hold something that is. */
export async function masksMoved({ id, frames }: { id: string; frames: string[] }): Promise<boolean> {
  const watch = watches.get(id);
  if (!watch) return true;
  // The compositor scrolls and animates a frame ahead of the page.
  if (frames.length > 0 || watch.hasSecrets) await nextFrame();
  const elements = frames.flatMap((ref) => liveElementOf(ref) ?? []);
  const moved = elements.length < frames.length || watch.hasMoved(elements);
  watch.stop();
  watches.delete(id);
  return moved;
}
