import { effect } from '@preact/signals';
import type { ChromeTabId } from '../../../consent/state.ts';
import { loadDraft, saveDraft, saveUploads } from '../stash.ts';
import { Draft, LIMITS } from './draft.ts';

const drafts = new Map<ChromeTabId, Draft>();

/** Fills a draft with what an earlier panel left, and from then on stores each change. */
async function keepStored(tab: ChromeTabId, draft: Draft): Promise<void> {
  const { text, site, tabs, agent, settings } = draft;
  const { saved, uploads } = await loadDraft(tab);
  if (saved) {
    draft.putBack({ text: saved.text, uploads });
    site.value = saved.site ?? site.value;
    tabs.value = saved.tabs;
    agent.value = saved.agent;
    settings.value = saved.settings;
  }
  const isCurrent = (): boolean => drafts.get(tab) === draft;
  draft.uploads.subscribe((all) => void (isCurrent() && saveUploads(tab, all)));
  effect(() => {
    const choices = { site: site.value, tabs: tabs.value, agent: agent.value, settings: settings.value };
    if (isCurrent()) void saveDraft(tab, { ...choices, text: text.value.slice(0, LIMITS.characters) });
  });
}

export function draftOf(tab: ChromeTabId): Draft {
  const known = drafts.get(tab);
  if (known) return known;
  const draft = new Draft();
  drafts.set(tab, draft);
  void keepStored(tab, draft);
  return draft;
}

// In another window the tab's message goes on in that window's panel, and this copy would come back out of date.
for (const event of [chrome.tabs.onRemoved, chrome.tabs.onDetached]) event.addListener((tab) => drafts.delete(tab));
