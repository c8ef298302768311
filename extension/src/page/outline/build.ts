import { highlightedCode } from '../dom/code.ts';
import { nameOf } from '../dom/name.ts';
import { hasAttribute, matches, matchesRare, styleOf } from '../dom/native.ts';
import { FIELD_TAGS, plainRoleOf, roleOf } from '../dom/role.ts';
import { isBlock, isInked, isUsable, sightAt, sightOf } from '../dom/sight.ts';
import { CHUNK, eachChunk } from '../dom/text.ts';
import { closestDeep, containsDeep, parentOf, timeLimit, type Visitor, walk } from '../dom/tree.ts';
import { classify, clickable, DRAG_HANDLES, finish, HAS_HANDLER, spannedCells } from './classify.ts';
import { ClickSigns } from './click-signs.ts';
import { scrollDetail } from './detail.ts';
import { type Item, newItem } from './item.ts';
import { resolveLabel } from './labels.ts';
import type { Context, Level } from './level.ts';
import { isInFront } from './modal.ts';
import { TextRun } from './text-run.ts';
import { undrawnControl } from './undrawn.ts';

const MAY_BE_SPECIAL = `[role],[contenteditable],[inert],${HAS_HANDLER}`;
const MAX_DEPTH = 40;

export interface BuildOptions {
  /** Stop once the outline has surely grown past this. */
  maxChars?: number;
  /** Only controls count towards `maxChars`. */
  interactive?: boolean;
  modal?: Element;
  /** The root is what was asked for, so its value is told in full. */
  scoped?: boolean;
  skip?(element: Element, tag: string): boolean;
}

export interface Built {
  items: Item[];
  /** False when the walk stopped early. */
  whole: boolean;
}

const hasField = (label: Element): boolean => label instanceof HTMLLabelElement && label.control !== null;

class Builder implements Visitor {
  done = false;
  readonly top: Item;
  /** What lies round the root. */
  private readonly around: Context;
  private level: Level | undefined;
  private readonly labels: Item[] = [];
  private readonly fields = new Map<Node, Item>();
  private readonly isLate = timeLimit();
  private readonly run = new TextRun();
  private readonly signs: ClickSigns;
  private room: number;

  constructor(
    private readonly root: Element,
    private readonly options: BuildOptions,
  ) {
    const { modal, maxChars } = options;
    const parent = parentOf(root);
    const inert = parent !== null && closestDeep(parent, (element) => hasAttribute(element, 'inert')) !== undefined;
    const covered = modal ? !containsDeep(modal, root) : inert;
    this.room = maxChars ?? Number.POSITIVE_INFINITY;
    this.signs = new ClickSigns(root);
    this.top = newItem('plain', root, '', '', false);
    this.around = { sight: sightAt(parent), covered, holder: this.top, target: undefined, depth: 0 };
  }

  private get context(): Context {
    return this.level ?? this.around;
  }

  enter(element: Element, tag: string): boolean {
    if (this.isLate()) this.done = true;
    if (this.options.skip?.(element, tag)) return this.flush();
    const parent = this.context;
    const style = styleOf(element);
    const { display } = style;
    const sight = sightOf(element, tag, style, display, parent.sight);
    if (sight === 'gone') return parent.sight === 'shown' && this.addUndrawn(element, tag);
    if (tag === 'br') return this.flush();
    const block = isBlock(display);
    if (block) this.flush();
    else if (display !== 'inline' && display !== 'contents') this.run.append(element, ' ', style);
    const level: Level = {
      element,
      tag,
      style,
      display,
      sight,
      block,
      outer: this.level,
      covered: parent.covered,
      holder: parent.holder,
      target: parent.target,
      depth: parent.depth,
      item: undefined,
      pointer: undefined,
      pushes: undefined,
      drawsText: undefined,
    };
    if (this.options.modal) level.covered = this.isCovered(element, style, block);
    const usable = sight === 'shown' || isUsable(element, tag, sight, parent.sight);
    if (usable && !this.open(element, tag, style, level)) return false;
    this.level = level;
    const code = sight === 'shown' ? highlightedCode(element, tag) : undefined;
    if (code === undefined) return true;
    this.append(element, code, style);
    this.leave(element);
    return false;
  }

  leave(element: Element): void {
    if (!this.level) return;
    const { item, block, outer } = this.level;
    if (item || block) this.flush();
    if (item) finish(item, element, this.isScope(element));
    this.level = outer;
    if (item?.kind === 'cell') this.context.holder.children.push(...spannedCells(item));
  }

  text(node: Text): void {
    const { level } = this;
    if (level?.sight === 'shown')
      eachChunk(node, (chunk) => !isInked(level, node, chunk) || this.append(node, chunk, level.style));
  }

  end(): void {
    this.flush();
    for (const label of this.labels) resolveLabel(label, this.fields);
  }

  /** Adds to the run of text. Returns whether there is room for more. */
  private append(node: Element | Text, text: string, style: CSSStyleDeclaration): boolean {
    this.run.append(node, text, style);
    if (this.run.isFull) this.flush();
    return !this.done;
  }

  private isScope(element: Element): boolean {
    return element === this.root && this.options.scoped === true;
  }

  private isCovered(element: Element, style: CSSStyleDeclaration, block: boolean): boolean {
    const { modal } = this.options;
    if (element === modal || !this.context.covered) return false;
    // A modal dialog's menus and notices often lie outside it, and in front.
    const floats = block && (style.position === 'fixed' || style.position === 'absolute');
    return !(floats && modal && isInFront(element) && !containsDeep(element, modal));
  }

  /** Adds the element's items, if it has any. Returns whether to go inside it. */
  private open(element: Element, tag: string, style: CSSStyleDeclaration, level: Level): boolean {
    const special = matchesRare(element, MAY_BE_SPECIAL) || matches(element, DRAG_HANDLES);
    if (special && hasAttribute(element, 'inert')) level.covered = true;
    const role = special ? roleOf(element, tag) : plainRoleOf(element, tag);
    const found = role ? classify(element, tag, role, level.covered, this.isScope(element)) : undefined;
    let item = found?.item;
    const isPage = tag === 'html' || tag === 'body';
    const scroll = level.block && !isPage && !found?.complete && /auto|scroll/.test(style.overflow) && tag !== 'pre';
    const scrolled = scroll ? scrollDetail(element, style) : '';
    if (tag === 'label' && !item && (hasField(element) || !this.signs.hasPointer(level))) {
      item = newItem('plain', element, 'label', '', level.covered);
      this.labels.push(item);
    } else if (scrolled) {
      if (item?.kind !== 'container' && item?.kind !== 'control')
        item = newItem('container', element, 'region', nameOf(element, 'region'), level.covered);
      item.detail += scrolled;
    } else if (item?.kind !== 'control' && item?.kind !== 'frame' && !isPage) {
      if (this.signs.invitesClicks(level) || (item?.kind !== 'container' && this.signs.hasHandler(level, special))) {
        item = this.makeClickable(element, item, level.covered);
        level.target = item;
      }
    }
    if (!item) return true;
    if (item.kind === 'control') level.target = item;
    if (level.depth >= MAX_DEPTH && item.kind !== 'control' && item.kind !== 'frame') return true;
    this.add(item);
    if (FIELD_TAGS.has(tag)) this.fields.set(element, item);
    if (found?.complete) {
      finish(item, element, false);
      return false;
    }
    if (level.depth < MAX_DEPTH) {
      level.item = item;
      level.holder = item;
      level.depth++;
    }
    return true;
  }

  private makeClickable(element: Element, item: Item | undefined, covered: boolean): Item {
    if (!item || item.kind === 'group') return clickable(element, covered);
    item.detail += ' clickable';
    return item;
  }

  private add(item: Item): void {
    this.flush();
    this.context.holder.children.push(item);
    // An outline of the controls drops much of their detail.
    const detail = this.options.interactive ? 0 : item.detail.length;
    if (item.kind === 'control' || item.kind === 'heading') this.spend(item.name.length + detail + 10);
  }

  private spend(characters: number): void {
    this.room -= characters;
    if (this.room < 0) this.done = true;
  }

  /** Ends the run of text. */
  private flush(): false {
    const length = this.run.end(this.context);
    const { kind, role } = this.context.holder;
    if (!this.options.interactive && kind !== 'control' && role !== 'label') this.spend(length);
    else if (length > CHUNK / 2) this.spend(length / 100);
    return false;
  }

  private addUndrawn(element: Element, tag: string): false {
    const item = undrawnControl(element, tag, this.context.covered);
    if (!item) return false;
    this.add(item);
    this.fields.set(element, item);
    return false;
  }
}

/** The outline of `root` and all that is drawn under it, in one walk. */
export function buildItems(root: Element, options: BuildOptions): Built {
  const builder = new Builder(root, options);
  walk(root, builder);
  const whole = !builder.done;
  builder.end();
  return { items: builder.top.children, whole };
}
