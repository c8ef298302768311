export const WORD_RISKS = ['pay', 'send', 'publish', 'delete', 'authorize'] as const;

/** The kinds that a control's words give away. Buying counts as pay, and granting as authorize. */
export type WordRisk = (typeof WORD_RISKS)[number];

export type Risk =
  WordRisk | 'secret' | 'upload' | 'dialog' | 'script' | 'terminal' | 'private_data' | 'site_data' | 'page_tool';

/** The user's edits to the built-in words. */
export interface RiskWords {
  added: Partial<Record<WordRisk, string[]>>;
  /** Words and phrases that never make a control risky. */
  ignored: string[];
}
