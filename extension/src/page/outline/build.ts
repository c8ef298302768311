import { highlightedCode } from '../dom/code.ts';
import { nameOf } from '../dom/name.ts';
import { attribute, hasAttribute, isElement, matches, matchesRare, queryAll, styleOf } from '../dom/native.ts';
import { FIELD_TAGS, plainRoleOf, roleOf } from '../dom/role.ts';
import { type Ink, isBlock, isInked, isPerceivable, isUsable, type Sight, sightAt, sightOf } from '../dom/sight.ts';
import { CHUNK, eachChunk, flatten, keepsSpaces, tidy } from '../dom/text.ts';
import { closestDeep, containsDeep, parentOf, timeLimit, type Visitor, walk } from '../dom/tree.ts';
import { classify, clickable, finish, HAS_HANDLER, spannedCells } from './classify.ts';
import { detailOf, scrollDetail } from './detail.ts';
import { isIconInRow } from './graphics.ts';
import { hoverPointerSelector } from './hover-rules.ts';
import { type Item, newItem } from './item.ts';
import { resolveLabel } from './labels.ts';
import { isOneTarget, listenersUnder } from './listeners.ts';
import { isInFront } from './modal.ts';
import { isInviting, isOwnTarget } from './pointer.ts';

const MAY_BE_SPECIAL = `[role],[contenteditable],[inert],${HAS_HANDLER}`;
const MAX_DEPTH = 40;
const MAX_LINE = 1500;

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

interface Context {
  sight: Sight;
  covered: boolean;
  /** Where new items go. */
  holder: Item;
  /** The nearest item round it that takes clicks. */
  target: Item | undefined;
  depth: number;
}

interface Level extends Context, Ink {
  outer: Level | undefined;
  block: boolean;
  pointer: boolean | undefined;
  /** The item that this element opened, if any. */
  item: Item | undefined;
}

const hasField = (label: Element): boolean => label instanceof HTMLLabelElement && label.control !== null;

/** A control with a role, whose parts are not targets of their own. */
const isWidget = ({ kind, role }: Item): boolean => kind === 'control' && role !== 'clickable';

function isDrawnArea(element: Element): boolean {
  const map = element instanceof HTMLAreaElement && element.href ? element.closest('map') : null;
  return map !== null && [...queryAll(document, `img[usemap="#${CSS.escape(map.name)}"]`)].some(isPerceivable);
}

class Builder implements Visitor {
  done = false;
  readonly top: Item;
  /** What lies round the root. */
  private readonly around: Context;
  private level: Level | undefined;
  private readonly labels: Item[] = [];
  private readonly fields = new Map<Node, Item>();
  private readonly isLate = timeLimit();
  private readonly hoverPointer = hoverPointerSelector();
  private readonly listeners: Set<Element>;
  private room: number;
  private run = '';
  private runStart: Element | Text | undefined;
  private runStyle: CSSStyleDeclaration | undefined;

  constructor(
    private readonly root: Element,
    private readonly options: BuildOptions,
  ) {
    const { modal, maxChars } = options;
    const parent = parentOf(root);
    const inert = parent !== null && closestDeep(parent, (element) => hasAttribute(element, 'inert')) !== undefined;
    const covered = modal ? !containsDeep(modal, root) : inert;
    this.room = maxChars ?? Number.POSITIVE_INFINITY;
    this.listeners = listenersUnder(root);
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
    if (sight === 'gone') return (tag === 'input' || tag === 'area') && this.addUndrawn(element, tag);
    if (tag === 'br') return this.flush();
    const block = isBlock(display);
    if (block) this.flush();
    else if (display !== 'inline' && display !== 'contents') this.run += ' ';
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
    this.append(element, code);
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
    if (level?.sight === 'shown') eachChunk(node, (chunk) => !isInked(level, node, chunk) || this.append(node, chunk));
  }

  end(): void {
    this.flush();
    for (const label of this.labels) resolveLabel(label, this.fields);
  }

  /** Adds to the run of text. Returns whether there is room for more. */
  private append(node: Element | Text, text: string): boolean {
    if (!this.runStart && text.trim()) {
      this.runStart = node;
      this.runStyle = this.level?.style;
    }
    if (this.runStart) this.run += text;
    if (this.run.length >= CHUNK) this.flush();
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
    const special = matchesRare(element, MAY_BE_SPECIAL);
    if (special && hasAttribute(element, 'inert')) level.covered = true;
    const role = special ? roleOf(element, tag) : plainRoleOf(element, tag);
    const found = role ? classify(element, tag, role, level.covered, this.isScope(element)) : undefined;
    let item = found?.item;
    const isPage = tag === 'html' || tag === 'body';
    const scroll = level.block && !isPage && !found?.complete && /auto|scroll/.test(style.overflow) && tag !== 'pre';
    const scrolled = scroll ? scrollDetail(element, style) : '';
    if (tag === 'label' && !item && (hasField(element) || !this.hasPointer(level))) {
      item = newItem('plain', element, 'label', '', level.covered);
      this.labels.push(item);
    } else if (scrolled) {
      if (item?.kind !== 'container' && item?.kind !== 'control')
        item = newItem('container', element, 'region', nameOf(element, 'region'), level.covered);
      item.detail += scrolled;
    } else if (item?.kind !== 'control' && item?.kind !== 'frame' && !isPage) {
      if (this.takesClicks(level) || (item?.kind !== 'container' && this.hasHandler(element, special))) {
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

  private hasPointer(level: Level): boolean {
    const { element, style } = level;
    level.pointer ??= isInviting(style.cursor) || (this.hoverPointer !== '' && matches(element, this.hoverPointer));
    return level.pointer;
  }

  private inheritsPointer({ outer }: Level): boolean {
    if (outer) return this.hasPointer(outer);
    const parent = parentOf(this.root);
    return parent !== null && isInviting(getComputedStyle(parent).cursor);
  }

  /** By its cursor, or by its place in something clickable. */
  private takesClicks(level: Level): boolean {
    const { element, tag, style, target } = level;
    const pointer = this.hasPointer(level);
    if (pointer && !this.inheritsPointer(level)) return true;
    if (!target || isWidget(target) || !isElement(target.node)) return false;
    return (pointer && isOwnTarget(element, tag, style)) || isIconInRow(element, tag, style, target.node);
  }

  private hasHandler(element: Element, special: boolean): boolean {
    if (special && matches(element, HAS_HANDLER)) return true;
    const { target } = this.context;
    return this.listeners.has(element) && !(target && isWidget(target)) && isOneTarget(element);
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
    const { run, runStart, runStyle } = this;
    this.run = '';
    if (!runStart) return false;
    this.runStart = undefined;
    const asWritten = runStyle && /\n| {2}/.test(run) && keepsSpaces(runStyle);
    const text = asWritten ? tidy(run).trimEnd() : flatten(run);
    const { holder, covered } = this.context;
    for (let start = 0; start < text.length; ) {
      const end = lineEnd(text, start);
      holder.children.push(newItem('text', runStart, 'text', text.slice(start, end), covered));
      start = end;
    }
    if (!this.options.interactive && holder.kind !== 'control' && holder.role !== 'label') this.spend(text.length);
    else if (text.length > CHUNK / 2) this.spend(text.length / 100);
    return false;
  }

  /** Pages hide the real file input and draw a button of their own, and a map's areas are drawn by its image. */
  private addUndrawn(element: Element, tag: string): false {
    const isUpload = tag === 'input' && attribute(element, 'type') === 'file';
    if (this.context.sight !== 'shown' || !(isUpload || isDrawnArea(element))) return false;
    const role = isUpload ? 'button' : 'link';
    const item = newItem('control', element, role, nameOf(element), this.context.covered);
    item.detail = detailOf(element, tag, role, '', false) + (isUpload ? ' hidden' : '');
    this.add(item);
    this.fields.set(element, item);
    return false;
  }
}

/** A long text takes several lines, so that a cut falls between two of them. */
function lineEnd(text: string, start: number): number {
  const end = start + MAX_LINE;
  if (end >= text.length) return text.length;
  const afterSpace = text.slice(start, end).lastIndexOf(' ') + 1;
  if (afterSpace > MAX_LINE / 2) return start + afterSpace;
  return (text.codePointAt(end - 1) ?? 0) > 0xffff ? end - 1 : end;
}

/** The outline of `root` and all that is drawn under it, in one walk. */
export function buildItems(root: Element, options: BuildOptions): Built {
  const builder = new Builder(root, options);
  walk(root, builder);
  const whole = !builder.done;
  builder.end();
  return { items: builder.top.children, whole };
}
