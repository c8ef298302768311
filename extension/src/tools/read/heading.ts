import type { PageStatus } from '../../page/dom/status.ts';
import { hideSecrets } from '../../saved/echoes.ts';
import { quote } from '../output/untrusted.ts';

const MAX_URL = 300;

export function shortUrl(url: string): string {
  const plain = hideSecrets(url)
    .replace(/^(\w+:\/\/)[^/@]*@/, '$1')
    .replace(/[\s"]/g, encodeURIComponent);
  return plain.length > MAX_URL ? `${plain.slice(0, MAX_URL)}…` : plain;
}

/** Which page this is. The page chooses these words, so they go inside the fence. */
export function pageLine({ title, url }: Pick<PageStatus, 'title' | 'url'>): string {
  return `page ${quote(title)} ${shortUrl(url)}`;
}

/** Tabduct's own remarks on a page's state. */
export function statusNotes({ loading }: PageStatus): string[] {
  return loading ? ['The page is still loading; wait_for can wait for what you expect.'] : [];
}
