import type { ListedTab } from '../../worker/handles.ts';
import { quote } from '../output/untrusted.ts';

const MAX_URL = 300;

export function tabLine(tab: ListedTab): string {
  const marks = [
    tab.active && 'active',
    tab.own && 'yours',
    tab.level !== 'act' && `level: ${tab.level}`,
    tab.loading && 'loading',
    tab.discarded && 'discarded: true',
    tab.frozen && 'frozen: true',
    !tab.wakeAllowed && 'wakeAllowed: false',
  ].filter(Boolean);
  // Only a web address is sure to hold no spaces or quotes.
  const url = /^https?:/.test(tab.url) && tab.url.length <= MAX_URL ? tab.url : quote(tab.url, MAX_URL);
  return `${tab.id} ${quote(tab.title, 120)} ${url}${marks.length > 0 ? ` (${marks.join(', ')})` : ''}`;
}
