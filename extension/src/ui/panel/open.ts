/** Chrome opens the panel only within a gesture of the user's, which in the worker ends at the first `await`. */
export function openPanel(windowId: number): Promise<void> {
  return chrome.sidePanel.open({ windowId });
}

/** Some Chromium-based browsers have no side panel. */
export const hasPanel = chrome.sidePanel !== undefined;
