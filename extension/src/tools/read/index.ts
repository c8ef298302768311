import type { Tools } from '../../worker/handles.ts';

export const readTools: Tools = {};
