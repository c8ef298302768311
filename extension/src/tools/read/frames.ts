import { ToolError } from '../../../../protocol/errors.ts';
import type { Box, FrameElement, FrameIdentity } from '../../page/dom/frames.ts';
import type { Frame, Page, TabHandle } from '../../worker/handles.ts';

/** One busy frame must not hold up the page round it. */
export const FRAME_TIMEOUT_MS = 3000;
const CONNECT_MS_EACH = 75;
/** To spare fewer frames than this the page script is not worth another question to their parent. */
const WORTH_SPARING = 10;

export interface ChildFrame {
  element: FrameElement;
  /** Left out when the frame is blocked, has not loaded, does not answer or cannot be told from its siblings. */
  page?: Page;
  mayHoldFrames?: boolean;
}

/** A frame element, with `box` and `scale` in the top document's viewport. */
export interface PlacedFrame extends Pick<FrameElement, 'ref' | 'box' | 'scale' | 'distorted' | 'rendered'> {
  parent: Page;
  page?: Page;
}

const FRAME_FAULTS = new Set(['FRAME_NOT_FOUND', 'NAVIGATED', 'RESTRICTED_PAGE', 'SITE_BLOCKED', 'TIMEOUT']);

/** Resolves with nothing when the frame went away or is silent. What concerns the whole tab is thrown. */
export async function unlessFrameFails<T>(work: Promise<T>): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof ToolError && FRAME_FAULTS.has(error.code)) return undefined;
    throw error;
  }
}

interface Known {
  page: Page;
  identity: FrameIdentity;
}

async function identify(page: Page, awaitGreeting: boolean): Promise<Known> {
  return { page, identity: await page.ask('frameIdentity', { awaitGreeting }, { timeoutMs: FRAME_TIMEOUT_MS }) };
}

async function allThatAnswer<T>(asked: Promise<T | undefined>[]): Promise<T[]> {
  return (await Promise.all(asked.map(unlessFrameFails))).filter((answer) => answer !== undefined);
}

/** Frames that share a process take the page script in turn, so the time allowed grows with their number. */
export async function connectAll(tab: TabHandle, frames: Frame[]): Promise<Page[]> {
  const late = Promise.withResolvers<undefined>();
  const timer = setTimeout(() => late.resolve(undefined), FRAME_TIMEOUT_MS + frames.length * CONNECT_MS_EACH);
  try {
    return await allThatAnswer(frames.map(({ id }) => Promise.race([tab.page(id), late.promise])));
  } finally {
    clearTimeout(timer);
  }
}

function holds(element: FrameElement, { index, siblings, greetings }: FrameIdentity): boolean {
  if (index < 0) return greetings.includes(element.greeting);
  // A different count means that frames came or went between the two answers, and the places may have shifted.
  return index === element.index && siblings === element.siblings;
}

const awaitsGreeting = ({ identity }: Known): boolean => identity.index < 0 && identity.greetings.length === 0;

/** Pairs the frame elements of one document (those that `refs` name, or all) with the documents in them. */
export async function childFrames(
  tab: TabHandle,
  parent: Page,
  frames: Frame[],
  refs?: string[],
): Promise<ChildFrame[]> {
  const children = frames.filter((frame) => frame.parentId === parent.frameId);
  if (refs && children.length - refs.length >= WORTH_SPARING) {
    // Chrome tends to list frames in the order of `window.frames`. Each one's own answer still decides.
    const elements = await parent.ask('frameElements', { greet: false, refs });
    const likely = elements.flatMap(({ index }) => children[index] ?? []);
    const paired = await pair(tab, parent, likely, refs);
    if (paired.every(({ page }) => page)) return paired;
  }
  return pair(tab, parent, children, refs);
}

async function pair(tab: TabHandle, parent: Page, candidates: Frame[], refs?: string[]): Promise<ChildFrame[]> {
  const readable = candidates.filter(({ url }) => url !== undefined);
  const pages = await connectAll(tab, readable);
  const first = await allThatAnswer(pages.map((page) => identify(page, false)));
  const elements = await parent.ask('frameElements', { greet: first.some(awaitsGreeting), refs });
  const greeted = elements.some(({ index }) => index < 0);
  const known = await allThatAnswer(
    first.map(async (child) => (greeted && awaitsGreeting(child) ? identify(child.page, true) : child)),
  );
  return elements.map((element) => {
    const [inside, rival] = known.filter(({ identity }) => holds(element, identity));
    return inside && !rival
      ? { element, page: inside.page, mayHoldFrames: inside.identity.mayHoldFrames }
      : { element };
  });
}

/** A box of a frame's own viewport, in the top document's. No frame means the top document. */
export function toTop(frame: Pick<PlacedFrame, 'box' | 'scale'> | undefined, box: Box): Box {
  if (!frame) return box;
  const { x, y } = frame.scale;
  return { x: frame.box.x + box.x * x, y: frame.box.y + box.y * y, width: box.width * x, height: box.height * y };
}

function place({ element, page }: ChildFrame, parent: Page, outer: PlacedFrame | undefined): PlacedFrame {
  return {
    ref: element.ref,
    parent,
    page,
    box: outer?.distorted ? outer.box : toTop(outer, element.box),
    scale: { x: element.scale.x * (outer?.scale.x ?? 1), y: element.scale.y * (outer?.scale.y ?? 1) },
    distorted: element.distorted || (outer?.distorted ?? false),
    rendered: element.rendered && (outer?.rendered ?? true),
  };
}

/**
 * Every frame element of the tab, outer ones first. Treat one with no `page` as blocked. Where there are many, those
 * of the top document whose box is not `wanted` are left out.
 */
export async function placeFrames(tab: TabHandle, wanted?: (box: Box) => boolean): Promise<PlacedFrame[]> {
  const frames = await tab.frames();
  const under = async (parent: Page, outer?: PlacedFrame): Promise<PlacedFrame[]> => {
    const chooses = wanted && !outer && frames.length > WORTH_SPARING;
    const all = chooses && (await parent.ask('frameElements', { greet: false }));
    const refs = all ? all.filter(({ box }) => wanted(box)).map(({ ref }) => ref) : undefined;
    const branches = (await childFrames(tab, parent, frames, refs)).map(async (child) => {
      const frame = place(child, parent, outer);
      if (!child.mayHoldFrames) return [frame];
      const inner = frame.page && (await unlessFrameFails(under(frame.page, frame)));
      return inner ? [frame, ...inner] : [{ ...frame, page: undefined }];
    });
    return (await Promise.all(branches)).flat();
  };
  return under(await tab.page());
}

/** The frame elements that lead from the top document to `page`, outermost first. Empty for the top document. */
export async function framePath(tab: TabHandle, page: Page): Promise<PlacedFrame[]> {
  if (page.frameId === 'top') return [];
  const frames = await tab.frames();
  const parentId = frames.find(({ id }) => id === page.frameId)?.parentId;
  const parent = parentId === undefined ? undefined : await tab.page(parentId);
  const child = parent && (await childFrames(tab, parent, frames)).find((each) => each.page?.frameId === page.frameId);
  if (!parent || !child) {
    throw new ToolError('FRAME_NOT_FOUND', `Frame ${page.frameId} has no place in the page.`, 'Take a new outline.');
  }
  const outer = await framePath(tab, parent);
  return [...outer, place(child, parent, outer.at(-1))];
}
