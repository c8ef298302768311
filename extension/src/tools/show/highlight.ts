import { ToolError } from '../../../../protocol/errors.ts';
import type { TabTool } from '../../worker/handles.ts';
import { targetCount } from '../act/steps.ts';
import { findSpot, requireOneTarget } from './targets.ts';

const DEFAULT_DURATION_MS = 8000;

export const highlight: TabTool<'highlight'> = async (args, tab, call) => {
  const { text, durationMs = DEFAULT_DURATION_MS } = args;
  requireOneTarget(args);
  if (targetCount(args) === 0) {
    if (text === undefined) return `Removed ${tab.clearHighlights()} highlight(s).`;
    throw new ToolError('INVALID_ARGUMENT', '"text" needs a target.', 'Give "ref", "selector", or "role" with "name".');
  }
  const { page, ref } = await findSpot(tab, args);
  await page.ask('reveal', { ref });
  await tab.highlight({ ref, caption: text ? { agent: call.agent.name, text } : undefined }, durationMs);
  const unseen = (await tab.info()).active ? '' : ' The tab is in the background, where the user does not see it.';
  return `Highlighted ${ref} for ${durationMs / 1000} s.${unseen}`;
};
