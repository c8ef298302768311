import type { Box } from '../../page/dom/frames.ts';
import type { Label } from '../../page/observe/labels.ts';
import type { MaskSurvey } from '../../page/observe/masks.ts';
import type { AskOptions, Page, TabHandle } from '../../worker/handles.ts';
import { FRAME_TIMEOUT_MS, type PlacedFrame, placeFrames, toTop, unlessFrameFails } from '../read/frames.ts';

export type Mask = Box & { word: 'secret' | 'not shared' | 'blocked' };

/** A frame that the picture shows. */
interface Pane {
  frame: PlacedFrame;
  /** The part of the frame that is in the picture. */
  shown: Box;
  outer?: Pane;
  /** Left out for a frame that cannot be read, which is masked whole. */
  survey?: MaskSurvey;
}

export function intersection(a: Box, b: Box): Box | undefined {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  const height = Math.min(a.y + a.height, b.y + b.height) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : undefined;
}

async function panesIn(area: Box, tab: TabHandle): Promise<Pane[]> {
  const frames = await placeFrames(tab, (box) => intersection(box, area) !== undefined);
  const panes: Pane[] = [];
  for (const frame of frames.filter(({ rendered }) => rendered)) {
    const outer = panes.find((pane) => pane.frame.page?.frameId === frame.parent.frameId);
    const within = frame.parent.frameId === 'top' ? area : outer?.shown;
    const shown = within && intersection(frame.box, within);
    if (shown) panes.push({ frame, shown, outer });
  }
  return panes;
}

function masksIn({ secrets, media }: MaskSurvey): Mask[] {
  return [
    ...secrets.map((box): Mask => ({ ...box, word: 'secret' })),
    ...media.map((box): Mask => ({ ...box, word: 'blocked' })),
  ];
}

function masksOf({ frame, shown, survey }: Pane): Mask[] {
  if (!survey) return [{ ...shown, word: 'not shared' }];
  // In a turned frame it is not known where a field lands.
  return masksIn(survey).flatMap((mask) => {
    const box = frame.distorted ? shown : intersection(toTop(frame, mask), shown);
    return box ? { ...box, word: mask.word } : [];
  });
}

/** What must not be seen in a picture of a tab, watched in each of its documents from before the capture until after. */
export class Scene {
  private readonly id = crypto.randomUUID();
  private own: Mask[] = [];
  private panes: Pane[] = [];
  private shownMedia: string[] = [];
  private area?: Box;
  private hasFrames = false;

  constructor(
    private readonly tab: TabHandle,
    private readonly top: Page,
    private readonly wholePage: boolean,
  ) {}

  async watchTop(redrawn: boolean): Promise<MaskSurvey['view']> {
    const shownMedia = await this.shownIn(this.top);
    const survey = await this.top.ask('watchMasks', { id: this.id, wholePage: this.wholePage, redrawn, shownMedia });
    this.own = masksIn(survey);
    this.hasFrames = survey.hasFrames;
    return survey.view;
  }

  /** `area` is what the picture will show. */
  async watchFrames(area: Box): Promise<void> {
    this.area = area;
    if (!this.hasFrames) return;
    this.panes = await panesIn(area, this.tab);
    const options = { timeoutMs: FRAME_TIMEOUT_MS * 3 };
    const survey = async (page: Page): Promise<MaskSurvey> => {
      const shownMedia = await this.shownIn(page, options);
      return page.ask('watchMasks', { id: this.id, wholePage: false, shownMedia }, options);
    };
    const watch = async (pane: Pane): Promise<void> => {
      pane.survey = pane.frame.page && (await unlessFrameFails(survey(pane.frame.page)));
    };
    await Promise.all(this.panes.map(watch));
    this.panes = this.panes.filter(({ outer }) => !outer || outer.survey?.hasFrames);
  }

  get masks(): Mask[] {
    const { area } = this;
    const own = this.own.filter((box) => area && intersection(box, area));
    return [...own, ...this.panes.flatMap(masksOf)];
  }

  async labels(): Promise<Label[]> {
    const inPane = async ({ frame, shown, survey }: Pane): Promise<Label[]> => {
      const asked = survey && !frame.distorted && frame.page?.ask('controlLabels', { wholePage: false });
      const labels = (asked && (await unlessFrameFails(asked))) || [];
      return labels
        .map(({ ref, box }) => ({ ref, box: toTop(frame, box) }))
        .filter(({ box }) => intersection(box, shown));
    };
    const all = await Promise.all([
      this.top.ask('controlLabels', { wholePage: this.wholePage }),
      ...this.panes.map(inPane),
    ]);
    return all.flat().filter(({ box }) => this.area && intersection(box, this.area));
  }

  /** Ends the watch. False if a document was replaced, or a place to mask came, went or moved. */
  async heldStill(): Promise<boolean> {
    const fixed = new Set<Pane>();
    for (const masked of this.panes.filter((pane) => masksOf(pane).length > 0)) {
      for (let pane: Pane | undefined = masked; pane; pane = pane.outer) fixed.add(pane);
    }
    const moved = (page: Page): Promise<boolean | undefined> => {
      const frames = [...fixed]
        .filter(({ frame }) => frame.parent.frameId === page.frameId)
        .map(({ frame }) => frame.ref);
      const answers = Promise.all([page.ask('masksMoved', { id: this.id, frames }), this.tab.findEchoes(page)]);
      return unlessFrameFails(answers.then((each) => each.includes(true)));
    };
    const watched = this.panes.flatMap(({ frame, survey }) => (survey && frame.page) ?? []);
    const answers = await Promise.all([this.top, ...watched].map(moved));
    // A picture that was still loading may have been redirected since.
    const isStillShown = this.shownMedia.every((url) => this.tab.mayPicture(this.top, url));
    return isStillShown && answers.every((answer) => answer === false) && (await this.hasSameFrames());
  }

  private async shownIn(page: Page, options?: AskOptions): Promise<string[] | undefined> {
    await this.tab.findEchoes(page, options);
    const shown = await this.tab.shownMedia(this.top, page, this.wholePage && page === this.top, options);
    this.shownMedia = this.shownMedia.concat(shown ?? []);
    return shown;
  }

  /** Inner frames were placed before their parents were watched, and one that moves can bring another into view. */
  private async hasSameFrames(): Promise<boolean> {
    if (!this.area || !this.hasFrames) return true;
    const before = new Map(this.panes.map((pane) => [pane.frame.ref, pane]));
    return (await panesIn(this.area, this.tab)).every(({ frame, outer }) => {
      const then = before.get(frame.ref);
      if (!then) return outer !== undefined && !before.get(outer.frame.ref)?.survey?.hasFrames;
      if (then.survey && then.frame.page?.documentId !== frame.page?.documentId) return false;
      return masksOf(then).length === 0 || JSON.stringify(then.frame.box) === JSON.stringify(frame.box);
    });
  }
}
