import type { Tools } from '../worker/handles.ts';
import { actTools } from './act/index.ts';
import { devTools } from './dev/index.ts';
import { observeTools } from './observe/index.ts';
import { peopleTools } from './people/index.ts';
import { readTools } from './read/index.ts';
import { showTools } from './show/index.ts';
import { tabTools } from './tabs/index.ts';
import { taskTools } from './tasks/index.ts';

const groups = [tabTools, readTools, actTools, observeTools, peopleTools, devTools, showTools, taskTools];

export const tools: Required<Tools> = {
  tab: Object.assign({}, ...groups.map((group) => group.tab)),
  browser: Object.assign({}, ...groups.map((group) => group.browser)),
};

export const toolNames: string[] = [...Object.keys(tools.tab), ...Object.keys(tools.browser), 'commit'];
