import { highlightedCode } from '../dom/code.ts';
import { nameOf } from '../dom/name.ts';
import { attribute, hasAttribute, isElement, matches, queryAll } from '../dom/native.ts';
import { pushesAt, pushesIn } from '../dom/pushed.ts';
import { FIELD_TAGS, plainRoleOf, roleOf } from '../dom/role.ts';
import { type Ink, isBlock, isInked, isPerceivable, isUsable, type Sight, sightAt, sightOf } from '../dom/sight.ts';
import { CHUNK, eachChunk, flatten, keepsSpaces, tidy } from '../dom/text.ts';
import { closestDeep, containsDeep, parentOf, timeLimit, type Visitor, walk } from '../dom/tree.ts';
import { classify, clickable, finish, HAS_HANDLER, spannedCells } from './classify.ts';
import { detailOf, scrollDetail } from './detail.ts';
import { isIconInRow } from './graphics.ts';
import { type Item, newItem } from './item.ts';
import { resolveLabel } from './labels.ts';
import { isOneTarget, listenersUnder } from './listeners.ts';
import { isInFront } from './modal.ts';
import { hoverPointerSelector, isInviting, isOwnTarget } from './pointer.ts';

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

interface Level extends Ink {
  sight: Sight;
  block: boolean;
  pointer: boolean;
  covered: boolean;
  /** The item that this element opened, if any. */
  item: Item | undefined;
  /** Where new items go. */
  holder: Item;
  /** The nearest item round it that takes clicks. */
  target: Item | undefined;
  depth: number;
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
  private level: Level;
  private readonly above: Level[] = [];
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
    const pointer = parent !== null && isInviting(getComputedStyle(parent).cursor);
    const sight = sightAt(parent);
    this.level = {
      tag: undefined,
      style: undefined,
      pushes: pushesAt(parent),
      sight,
      block: true,
      pointer,
      covered,
      item: undefined,
      holder: this.top,
      target: undefined,
      depth: 0,
    };
  }

  enter(element: Element, tag: string): boolean {
    if (this.isLate()) this.done = true;
    if (this.options.skip?.(element, tag)) return this.flush();
    const parent = this.level;
    const style = getComputedStyle(element);
    const { display } = style;
    const sight = sightOf(element, tag, style, display, parent.sight);
    if (sight === 'gone') return (tag === 'input' || tag === 'area') && this.addUndrawn(element, tag);
    if (tag === 'br') return this.flush();
    const block = isBlock(display);
    if (block) this.flush();
    else if (display !== 'inline' && display !== 'contents') this.run += ' ';
    const pointer = isInviting(style.cursor) || (this.hoverPointer !== '' && matches(element, this.hoverPointer));
    const { covered, holder, target, depth } = parent;
    const pushes = pushesIn(element, style, display, parent.pushes);
    const level: Level = { tag, style, pushes, sight, block, pointer, covered, item: undefined, holder, target, depth };
    if (this.options.modal) level.covered = this.isCovered(element, style, block);
    const usable = sight === 'shown' || isUsable(element, tag, sight, parent.sight);
    if (usable && !this.open(element, tag, style, level)) return false;
    this.above.push(parent);
    this.level = level;
    const code = sight === 'shown' ? highlightedCode(element, tag) : undefined;
    if (code === undefined) return true;
    this.append(element, code);
    this.leave(element);
    return false;
  }

  leave(element: Element): void {
    const { item, block } = this.level;
    if (item || block) this.flush();
    if (item) finish(item, element, this.isScope(element));
    this.level = this.above.pop() ?? this.level;
    if (item?.kind === 'cell') this.level.holder.children.push(...spannedCells(item));
  }

  text(node: Text): void {
    if (this.level.sight !== 'shown') return;
    eachChunk(node, (chunk) => !isInked(this.level, node, chunk) || this.append(node, chunk));
  }

  end(): void {
    this.flush();
    for (const label of this.labels) resolveLabel(label, this.fields);
  }

  /** Adds to the run of text. Returns whether there is room for more. */
  private append(node: Element | Text, text: string): boolean {
    if (!this.runStart && text.trim()) {
      this.runStart = node;
      this.runStyle = this.level.style;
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
    if (element === modal || !this.level.covered) return false;
    // A modal dialog's menus and notices often lie outside it, and in front.
    const floats = block && (style.position === 'fixed' || style.position === 'absolute');
    return !(floats && modal && isInFront(element) && !containsDeep(element, modal));
  }

  /** Adds the element's items, if it has any. Returns whether to go inside it. */
  private open(element: Element, tag: string, style: CSSStyleDeclaration, level: Level): boolean {
    const special = matches(element, MAY_BE_SPECIAL);
    if (special && hasAttribute(element, 'inert')) level.covered = true;
    const role = special ? roleOf(element, tag) : plainRoleOf(element, tag);
    const found = role ? classify(element, tag, role, level.covered, this.isScope(element)) : undefined;
    let item = found?.item;
    const isPage = tag === 'html' || tag === 'body';
    const scroll = level.block && !isPage && !found?.complete && /auto|scroll/.test(style.overflow) && tag !== 'pre';
    const scrolled = scroll ? scrollDetail(element, style) : '';
    if (tag === 'label' && !item && (hasField(element) || !level.pointer)) {
      item = newItem('plain', element, 'label', '', level.covered);
      this.labels.push(item);
    } else if (scrolled) {
      if (item?.kind !== 'container' && item?.kind !== 'control')
        item = newItem('container', element, 'region', nameOf(element, 'region'), level.covered);
      item.detail += scrolled;
    } else if (item?.kind !== 'control' && item?.kind !== 'frame' && !isPage) {
      if (
        this.takesClicks(element, tag, style, level) ||
        (item?.kind !== 'container' && this.hasHandler(element, special))
      ) {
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

  /** By its cursor, or by its place in something clickable. */
  private takesClicks(element: Element, tag: string, style: CSSStyleDeclaration, { pointer, target }: Level): boolean {
    if (pointer && !this.level.pointer) return true;
    if (!target || isWidget(target) || !isElement(target.node)) return false;
    return (pointer && isOwnTarget(element, tag, style)) || isIconInRow(element, tag, style, target.node);
  }

  private hasHandler(element: Element, special: boolean): boolean {
    if (special && matches(element, HAS_HANDLER)) return true;
    const { target } = this.level;
    return this.listeners.has(element) && !(target && isWidget(target)) && isOneTarget(element);
  }

  private makeClickable(element: Element, item: Item | undefined, covered: boolean): Item {
    if (!item || item.kind === 'group') return clickable(element, covered);
    item.detail += ' clickable';
    return item;
  }

  private add(item: Item): void {
    this.flush();
    this.level.holder.children.push(item);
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
    const { holder, covered } = this.level;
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
    if (this.level.sight !== 'shown' || !(isUpload || isDrawnArea(element))) return false;
    const role = isUpload ? 'button' : 'link';
    const item = newItem('control', element, role, nameOf(element), this.level.covered);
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
