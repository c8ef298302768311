import { frameElements, frameIdentity } from '../dom/frames.ts';

export const readMethods = { frameElements, frameIdentity };
