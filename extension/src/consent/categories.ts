import { ADULT, BANKING, GOVERNMENT, HEALTH } from './categories/sites.ts';

export const CATEGORIES = ['banking', 'government', 'health', 'adult'] as const;

export type Category = (typeof CATEGORIES)[number];

const SITES: Record<Category, string> = { banking: BANKING, government: GOVERNMENT, health: HEALTH, adult: ADULT };

const CATEGORY_OF_SITE = new Map(
  CATEGORIES.flatMap((category) => SITES[category].split(/\s+/).map((site): [string, Category] => [site, category])),
);

/** `gov.uk`, `gob.mx`, `gouv.fr` and their like in any country. */
const NATIONAL_GOVERNMENT = /(?:^|\.)(?:gov|gob|gouv|mil)\.[a-z]{2}$/;

/** Tested on each label. A bare "bank", "health" or "sex" would catch food banks, health checks and Essex. */
const LABELS: Partial<Record<Category, RegExp>> = {
  banking:
    /^(?:(?:online|internet|net|home|e)-?banking|netbank|(?:kreis|stadt)?sparkasse(?:-.+)?|(?:volksbank|raiffeisenbank)(?:-.+)?|.+creditunion)$/,
  health: /^(?:mychart(?:-.+)?|patient-?portal)$/,
  adult: /^(?:porn(?:o|hub|tube)?|hentai|xvideos|xnxx|xhamster)\d*$/,
};

/** The ready-made category of a lower-case ASCII hostname, if it has one. The most specific listed domain decides. */
export function categoryOf(hostname: string): Category | undefined {
  const host = hostname.replace(/\.$/, '');
  const labels = host.split('.');
  // A machine on the local network may be called "bank".
  if (labels.length < 2) return undefined;
  const listed = labels.map((_, start) => CATEGORY_OF_SITE.get(labels.slice(start).join('.'))).find(Boolean);
  if (listed) return listed;
  if (NATIONAL_GOVERNMENT.test(host)) return 'government';
  return CATEGORIES.find((category) => labels.some((label) => LABELS[category]?.test(label)));
}
