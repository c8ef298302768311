/** Fired at an element, to ask what listens for clicks in it. The answers come before the dispatch returns. */
export const LISTENERS_QUESTION = 'tabduct-listeners-question';
/** The same, fired at a closed shadow root. */
export const CLOSED_ROOT_QUESTION = 'tabduct-listeners-closed';
/**
 * Fired at each element that listens. Its detail, if any, is a selector for what it listens on behalf of. The page can
 * forge it, which only gives an element a ref.
 */
export const LISTENERS_ANSWER = 'tabduct-listeners-answer';
/** The hook cancels it if the page may have added listeners that it has not seen. */
export const MISSED_QUESTION = 'tabduct-listeners-missed';
/** The property of `window` by which later scripts reach the hooks. */
export const HOOKS = 'tabduct-hooks';
/** For DevTools to call, with the arguments of `Adopt`. */
export const ADOPT_LISTENER = `(target, type, listener) => window['${HOOKS}'].adopt(target, type, listener)`;

export const CLICK_TYPE = /^(click|dblclick|mousedown|mouseup|pointerdown|pointerup)$/;
