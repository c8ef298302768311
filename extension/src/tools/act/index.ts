import type { Step, ToolArguments } from '../../../../protocol/generated/types.ts';
import type { Call, TabHandle, Tools } from '../../worker/handles.ts';
import { act } from './engine.ts';
import { closeTab } from './leave.ts';
import { waitFor } from './wait.ts';

type OneStep = Omit<Step, 'action'> & Omit<ToolArguments['act'], 'steps'>;

function oneStep(action: Step['action']): (args: OneStep, tab: TabHandle, call: Call) => Promise<string> {
  return ({ tabId: _tabId, quiet: _quiet, trusted, settle, ...step }, tab, call) =>
    act([{ action, ...step }], { trusted, settle }, tab, call);
}

export const actTools: Tools = {
  tab: {
    act: ({ steps, ...options }, tab, call) => act(steps, options, tab, call),
    click: oneStep('click'),
    type: oneStep('type'),
    press_key: oneStep('press'),
    navigate: oneStep('navigate'),
    close_tab: closeTab,
    wait_for: (args, tab, call) => waitFor(tab, call, args),
  },
};
