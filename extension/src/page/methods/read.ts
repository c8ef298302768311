import { frameElements, frameIdentity } from '../dom/frames.ts';
import { find } from '../outline/find.ts';
import { outline } from '../outline/outline.ts';

export const readMethods = { find, frameElements, frameIdentity, outline };
