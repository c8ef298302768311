export const THEMES = ['system', 'light', 'dark'] as const;
export type Theme = (typeof THEMES)[number];

/** In localStorage, the only store that a page can read before its first paint. */
const KEY = 'theme.v1';

export function chosenTheme(): Theme {
  return THEMES.find((theme) => theme === localStorage.getItem(KEY)) ?? 'system';
}

export function applyTheme(): void {
  document.documentElement.dataset.theme = chosenTheme();
}

export function chooseTheme(theme: Theme): void {
  localStorage.setItem(KEY, theme);
  // For page/show/layer.ts: in a web page the extension's localStorage is out of reach.
  void chrome.storage.local.set({ [KEY]: theme });
  applyTheme();
}
