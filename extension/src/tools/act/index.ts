import type { Tools } from '../../worker/handles.ts';

export const actTools: Tools = {};
