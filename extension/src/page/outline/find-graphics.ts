import { nameOf } from '../dom/name.ts';
import { fromDocument, rectOf } from '../dom/native.ts';
import { FRAME_TAGS } from '../dom/role.ts';
import { type Sight, sightOf } from '../dom/sight.ts';
import { flatten, shortened } from '../dom/text.ts';
import { parentOf, timeLimit, type Visitor, walk } from '../dom/tree.ts';
import { buildItems } from './build.ts';
import { isGraphic, MAX_ICON } from './graphics.ts';
import { hintDetail } from './hint.ts';
import { type Item, newItem, quoted } from './item.ts';

const MAX_GRAPHICS = 2000;
const MAX_NEAR = 60;
const MAX_CLIMB = 4;

function firstName(items: Item[]): string {
  return (
    Iterator.from(items)
      .map(({ name, children }) => name || firstName(children))
      .find(Boolean) ?? ''
  );
}

function graphicsUnder(root: Element): { graphics: Element[]; frames: Element[]; whole: boolean } {
  const graphics: Element[] = [];
  const frames: Element[] = [];
  const sights: Sight[] = ['shown'];
  const isLate = timeLimit();
  const visitor: Visitor = {
    enter(element, tag) {
      visitor.done = isLate() || graphics.length >= MAX_GRAPHICS;
      const style = getComputedStyle(element);
      const sight = sightOf(element, tag, style, style.display, sights.at(-1) ?? 'shown');
      if (sight === 'gone') return false;
      const isShown = sight === 'shown' || sight === 'faded';
      if (isShown && FRAME_TAGS.has(tag)) frames.push(element);
      else if (isShown && isGraphic(element, tag, style)) {
        graphics.push(element);
        // The strokes of an icon are not things of their own, whereas the shapes of a chart or a map are.
        if (tag !== 'svg' || rectOf(element).width <= MAX_ICON) return false;
      }
      sights.push(sight);
      return true;
    },
    leave: () => void sights.pop(),
  };
  walk(root, visitor);
  return { graphics, frames, whole: !visitor.done };
}

/** The first words in the nearest element round it that has any. */
function wordsNear(graphic: Element, known: Map<Element, string>): string {
  let around = parentOf(graphic);
  for (let climbed = 0; around && climbed < MAX_CLIMB; climbed++, around = parentOf(around)) {
    const words = known.get(around) ?? firstName(buildItems(around, { maxChars: MAX_NEAR }).items);
    known.set(around, words);
    if (words) return shortened(words, MAX_NEAR);
  }
  return '';
}

/**
 * The graphics that a person can see, with `phrase` in their name, hint or the words beside them. Any of them may have a
 * listener that nothing tells of. The frames follow, which may hold more.
 */
export function graphicItems(phrase: string): { items: Item[]; whole: boolean } {
  const root: Element | null = fromDocument('documentElement');
  const { graphics, frames, whole } = root ? graphicsUnder(root) : { graphics: [], frames: [], whole: true };
  const known = new Map<Element, string>();
  const wanted = flatten(phrase).toLowerCase();
  const items = graphics.flatMap((graphic) => {
    const item = newItem('media', graphic, 'graphic', nameOf(graphic), false);
    const [hint, near] = [item.name ? '' : hintDetail(graphic), wordsNear(graphic, known)];
    item.detail = hint + (near && ` near=${quoted(near)}`);
    return `${item.name} ${hint.replace('hint=', '')} ${near}`.toLowerCase().includes(wanted) ? [item] : [];
  });
  return { items: [...items, ...frames.map((frame) => newItem('frame', frame, 'iframe', '', false))], whole };
}
