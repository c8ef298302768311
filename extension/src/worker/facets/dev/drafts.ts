import { ToolError } from '../../../../../protocol/errors.ts';
import { addDraft, PRESET_LIMITS, type PresetContent } from '../../../saved/presets.ts';
import type { TabGuard } from '../../gate/guard.ts';
import { presets } from '../../saved/stores.ts';

export function saveDraft(guard: TabGuard, content: PresetContent): Promise<void> {
  return guard.guarded(() => {
    const all = addDraft(presets.items, content, guard.call.agent.name, crypto.randomUUID());
    if (all.filter(({ draftBy }) => draftBy !== undefined).length <= PRESET_LIMITS.drafts) return presets.replace(all);
    const cause = `${PRESET_LIMITS.drafts} drafts wait for the user already.`;
    throw new ToolError('TOO_LARGE', cause, 'Delete one, or ask the user to go through them.', 'not_started');
  });
}

export function deleteDraft(guard: TabGuard, id: string): Promise<void> {
  return guard.guarded(() =>
    presets.replace(presets.items.filter((each) => each.id !== id || each.draftBy === undefined)),
  );
}
