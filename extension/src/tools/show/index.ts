import type { Tools } from '../../worker/handles.ts';
import { guide } from './guide.ts';
import { highlight } from './highlight.ts';
import { pick } from './pick.ts';
import { record } from './record.ts';

export const showTools: Tools = { tab: { guide, highlight, pick, record } };
