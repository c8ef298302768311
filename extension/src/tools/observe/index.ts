import type { Tools } from '../../worker/handles.ts';
import { getConsoleLogs } from './console.ts';
import { getNetwork } from './network.ts';
import { screenshot } from './screenshot.ts';
import { executeScript } from './script.ts';

export const observeTools: Tools = {
  tab: { screenshot, get_console_logs: getConsoleLogs, get_network: getNetwork, execute_script: executeScript },
};
