import { attribute, matches, queryAll, tagOf } from '../dom/native.ts';
import { FIELD_TAGS } from '../dom/role.ts';
import { flatten, shortened } from '../dom/text.ts';
import { quoted } from './item.ts';

const MAX_HINT = 40;
/** Classes that tell only how a thing is laid out, or that belong to every icon of a set. */
const SAYS_NOTHING =
  /^(fa[a-z]?|fa-fw|icon|btn|flex|ui-(icon|widget|button|state-default|corner-\w+))$|[:[]|hover|focus|^\w{1,2}-[\d.]+$/;

function classesOf(element: Element | undefined): string {
  const classes = (element && attribute(element, 'class')?.slice(0, 500).split(/\s+/)) ?? [];
  return classes.filter((name) => !SAYS_NOTHING.test(name)).join(' ');
}

function pictureName(element: Element): string | undefined {
  const { content, backgroundImage } = getComputedStyle(element);
  const source = `${attribute(element, 'src') ?? ''}" ${content} ${backgroundImage}`.slice(0, 2000);
  return /([\w-]{1,60})\.(?:png|svg|gif|jpe?g|webp)\b/.exec(source)?.[1];
}

function hintOf(element: Element): string | null | undefined {
  const tag = tagOf(element);
  const given = attribute(element, 'name') ?? attribute(element, 'data-testid');
  if (matches(element, 'input[type=radio]')) return attribute(element, 'value') ?? attribute(element, 'id') ?? given;
  // A field's classes tell how it looks, whereas a button's often tell what it does and its state.
  if (FIELD_TAGS.has(tag) && !matches(element, '[type=checkbox]')) return given ?? attribute(element, 'id');
  if (element instanceof SVGGeometryElement)
    return `${tag} ${attribute(element, 'fill') ?? getComputedStyle(element).fill}`;
  const icon = queryAll(element, 'i[class], svg[class], span[class]')[0];
  return (
    given ||
    classesOf(icon).trim() ||
    flatten(`${attribute(element, 'id') ?? ''} ${classesOf(element)}`) ||
    pictureName(element)
  );
}

/** For a control with no name: what its author calls it or its icon. */
export function hintDetail(element: Element): string {
  const hint = shortened(flatten(hintOf(element)?.slice(0, 200) ?? ''), MAX_HINT);
  return hint && ` hint=${quoted(hint)}`;
}
