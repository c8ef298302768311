import { isWeb, matchesPattern, parseAddress, parsePattern } from '../../../../../protocol/sites.ts';
import { Problem } from '../../state/problem.ts';

/** The pattern that a skill or a note is tied to, or undefined for everywhere. */
export function parseScope(site: string | undefined): string | undefined {
  if (!site?.trim() || site.trim() === '*') return undefined;
  const pattern = parsePattern(site);
  if (pattern) return pattern;
  throw new Problem(
    `${JSON.stringify(site.slice(0, 80))} is not a site.`,
    'Write one, like example.com or *.example.com.',
  );
}

export function appliesTo({ site }: { site?: string }, urls: string[]): boolean {
  return !site || urls.map(parseAddress).some((address) => isWeb(address) && matchesPattern(site, address));
}
