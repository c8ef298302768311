import { type PresetTarget, runPresetCode, setStyle } from '../../browser/dev/presets.ts';
import { topFrame } from '../../browser/documents.ts';
import { queryTabs } from '../../browser/tabs.ts';
import { isForPage, isForSite, type Preset } from '../../saved/presets.ts';
import { presets } from './stores.ts';

/** By tab: each style sheet that was added to its document or taken away, and the last of that work. */
const styled = new Map<number, { documentId: string; sheets: Map<string, boolean>; work: Promise<unknown> }>();

const tickedFor = (url: string): Preset[] => presets.items.filter((preset) => preset.ticked && isForPage(preset, url));

/** `before` are the presets as they were, whose style sheets may have to go. */
function restyle(target: PresetTarget, before: readonly Preset[] = []): void {
  const { tabId, documentId, url } = target;
  const ofSite = [...before, ...presets.items].filter(
    (preset) => preset.ticked && preset.css && isForSite(preset, url),
  );
  if (ofSite.length === 0) return;
  const known = styled.get(tabId);
  const state = known?.documentId === documentId ? known : { documentId, sheets: new Map(), work: Promise.resolve() };
  styled.set(tabId, state);
  for (const { css } of ofSite) {
    const isWanted = tickedFor(url).some((preset) => preset.css === css);
    if (state.sheets.get(css) === isWanted) continue;
    state.sheets.set(css, isWanted);
    state.work = state.work.then(() => setStyle(target, css, isWanted)).catch(() => undefined);
  }
}

function runScripts(target: PresetTarget): void {
  for (const { code } of tickedFor(target.url)) if (code) runPresetCode(target, code).catch(() => undefined);
}

async function restyleOpenTabs(before: readonly Preset[]): Promise<void> {
  const ticked = [...before, ...presets.items].filter((preset) => preset.ticked);
  for (const { id, url } of await queryTabs()) {
    const top = ticked.some((preset) => isForSite(preset, url)) && (await topFrame(id));
    if (top) restyle({ ...top, tabId: id }, before);
  }
}

/** Runs the presets that the user ticked, in the top document of every tab that they match, shared or not. */
export function startPresets(loaded: Promise<unknown>): void {
  const inTop =
    (handle: (target: PresetTarget) => void) =>
    (event: PresetTarget & { frameType: string }): void => {
      if (event.frameType === 'outermost_frame') void loaded.then(() => handle(event));
    };
  chrome.webNavigation.onCommitted.addListener(inTop(restyle));
  chrome.webNavigation.onHistoryStateUpdated.addListener(inTop(restyle));
  chrome.webNavigation.onDOMContentLoaded.addListener(inTop(runScripts));
  chrome.tabs.onRemoved.addListener((tabId) => styled.delete(tabId));
  presets.onChange((before) => void restyleOpenTabs(before));
}
