export const CATEGORIES = ['banking', 'government', 'health', 'adult'] as const;

export type Category = (typeof CATEGORIES)[number];

const SUFFIXES: Record<Category, string[]> = {
  banking: ['bank'],
  government: ['gov'],
  health: ['nhs.uk'],
  adult: ['xxx'],
};

/** The ready-made category of a lower-case ASCII hostname, if it has one. */
export function categoryOf(hostname: string): Category | undefined {
  return CATEGORIES.find((category) => SUFFIXES[category].some((suffix) => `.${hostname}`.endsWith(`.${suffix}`)));
}
