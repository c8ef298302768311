import { isShown } from './aim.ts';

/** A longer animation is decoration. */
const MAX_ANIMATION_MS = 1000;
/** Changes of these move, show or hide something. Those of colours and shadows do not matter. */
const MOVING =
  /^(opacity|visibility|display|transform|translate|scale|left|right|top|bottom|margin|grid|.*height|.*width$)/;
const LOADING =
  '[aria-busy=true], progress:not([value]), [role=progressbar]:not([aria-valuenow]), [class*=skeleton i], [class*=spinner i]:not([class*=ui-spinner], :has(input))';

export function isAnimating(): boolean {
  return document.getAnimations().some((animation) => {
    if (animation.playState !== 'running' || animation.timeline !== document.timeline) return false;
    if (
      animation instanceof CSSTransition &&
      (!MOVING.test(animation.transitionProperty) || /^(border|outline)/.test(animation.transitionProperty))
    )
      return false;
    return Number(animation.effect?.getComputedTiming().endTime) <= MAX_ANIMATION_MS;
  });
}

/** Whether a spinner or a skeleton is in view. */
export function showsLoading(): boolean {
  return [...document.querySelectorAll(LOADING)].slice(0, 50).some((element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return bottom > 0 && top < innerHeight && isShown(element);
  });
}
