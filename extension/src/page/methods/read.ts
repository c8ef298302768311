import { content, hasConverters } from '../content/content.ts';
import { frameElements, frameIdentity } from '../dom/frames.ts';
import { find } from '../outline/find.ts';
import { missedListeners } from '../outline/listeners.ts';
import { outline } from '../outline/outline.ts';

export const readMethods = { content, find, frameElements, frameIdentity, hasConverters, missedListeners, outline };
