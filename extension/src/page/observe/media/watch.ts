import type { Box } from '../../dom/frames.ts';
import { overlaps, viewportBox } from '../boxes.ts';
import { type Drawing, drawings } from './survey.ts';

/**
 * Follows the pictures that must be masked. Reading every style takes too long for each frame, so that is done at the
 * start, for what the page adds, and at the end.
 */
export class MediaWatch {
  private readonly hidden: Drawing[];
  private moved = false;
  readonly boxes: Box[];

  constructor(
    private readonly shown: Set<string>,
    private readonly wholePage: boolean,
  ) {
    this.hidden = this.hiddenIn();
    this.boxes = this.places(this.hidden);
  }

  /** Counts those just outside the picture too. */
  get hasAny(): boolean {
    return this.hidden.length > 0;
  }

  adopt(added: Element): void {
    this.hidden.push(...this.hiddenIn(added));
  }

  compare(hidden: Drawing[] = this.hidden): void {
    this.moved ||= JSON.stringify(this.places(hidden)) !== JSON.stringify(this.boxes);
  }

  hasChanged(): boolean {
    this.compare(this.hiddenIn());
    return this.moved;
  }

  private hiddenIn(root?: Element): Drawing[] {
    return drawings(this.wholePage, root).filter(({ addresses }) => addresses.some((url) => !this.shown.has(url)));
  }

  private places(hidden: Drawing[]): Box[] {
    const viewport = viewportBox();
    const boxes = hidden.map(({ place }) => place()).filter(({ width, height }) => width > 0 && height > 0);
    return boxes.filter((box) => this.wholePage || overlaps(box, viewport));
  }
}
