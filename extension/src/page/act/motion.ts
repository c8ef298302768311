import { knownShadowRoots } from '../dom/shadow.ts';
import { isShown } from './aim.ts';

/** A longer animation is decoration. */
const MAX_ANIMATION_MS = 1000;
const MAX_CHANGED = 20;
const MAX_TREES = 500;
/** Changes of these move, show or hide something. Those of colours and shadows do not matter. */
const MOVING =
  /^(opacity|visibility|display|transform|translate|scale|left|right|top|bottom|margin|grid|(min-|max-)?(height|width))/;
const LOADING =
  '[aria-busy=true], progress:not([value]), [role=progressbar]:not([aria-valuenow]), [class*=skeleton i], [class*=spinner i]:not([class*=ui-spinner], :has(input))';

function shortAnimations(): Animation[] {
  // Each tree lists only its own, and asking thousands of them would take too long.
  const trees = [document, ...knownShadowRoots().slice(-MAX_TREES)];
  return trees
    .flatMap((tree) => tree.getAnimations())
    .filter(({ playState, timeline, effect }) => {
      const isShort = Number(effect?.getComputedTiming().endTime) <= MAX_ANIMATION_MS;
      return playState === 'running' && timeline === document.timeline && isShort;
    });
}

export function isAnimating(): boolean {
  return shortAnimations().some((each) => !(each instanceof CSSTransition) || MOVING.test(each.transitionProperty));
}

/** A hidden tab has no frames in which an animation would end, and menus and dialogs wait for that. */
export function finishAnimations(): void {
  for (const animation of shortAnimations()) {
    const target = animation.effect instanceof KeyframeEffect ? animation.effect.target : null;
    if (animation.playbackRate !== 0) animation.finish();
    if (animation instanceof CSSTransition) {
      const init = { bubbles: true, propertyName: animation.transitionProperty };
      target?.dispatchEvent(new TransitionEvent('transitionend', init));
    } else if (animation instanceof CSSAnimation) {
      const init = { bubbles: true, animationName: animation.animationName };
      target?.dispatchEvent(new AnimationEvent('animationend', init));
    } else {
      animation.dispatchEvent(new AnimationPlaybackEvent('finish'));
    }
  }
}

/** Whether one of the nodes that a step changed says that work is under way. */
export function promisesMore(changed: IteratorObject<Node>): boolean {
  return changed.take(MAX_CHANGED).some((node) => {
    if (node instanceof HTMLButtonElement && node.disabled) return true;
    const text = (node.childNodes.length > 2 ? node.lastChild : node)?.textContent?.trim() ?? '';
    return text.length < 60 && /(…|\.\.\.)$|^loading|please wait/i.test(text);
  });
}

/** Whether a spinner or a skeleton is in view. */
export function showsLoading(): boolean {
  return [...document.querySelectorAll(LOADING)].slice(0, 50).some((element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return bottom > 0 && top < innerHeight && isShown(element);
  });
}
