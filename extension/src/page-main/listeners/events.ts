/** Fired at an element, to ask what listens for clicks in it. The answers come before the dispatch returns. */
export const LISTENERS_QUESTION = 'tabduct-listeners-question';
/**
 * Fired at each element that listens. Its detail, if any, is a selector for what it listens on behalf of. The page can
 * forge it, which only gives an element a ref.
 */
export const LISTENERS_ANSWER = 'tabduct-listeners-answer';
