import type { ErrorCode } from '../../../../protocol/generated/types.ts';

export const Exit = { ok: 0, failed: 1, usage: 2, unreachable: 3, refused: 4, pending: 5 } as const;

export const EXIT_MEANINGS = [
  'Done.',
  'The tool failed. The error says why, and how far a change got.',
  'The command or an argument is wrong.',
  'The hub or a browser cannot be reached. Run `tabduct doctor`.',
  "The tab is not shared, or the user's settings or answer forbid the call.",
  'The user has not answered yet. Call commit with the token in the error.',
];

const CODES: [number, ErrorCode[]][] = [
  [Exit.usage, ['INVALID_ARGUMENT', 'UNKNOWN_TOOL', 'AMBIGUOUS_INSTANCE', 'AMBIGUOUS_TAB']],
  [Exit.unreachable, ['NO_BROWSER', 'BROWSER_LOST']],
  [
    Exit.refused,
    [
      'TAB_NOT_FOUND',
      'TAB_PAUSED',
      'TAB_HELD',
      'READ_ONLY',
      'SITE_BLOCKED',
      'NOT_ALLOWED',
      'APPROVAL_DENIED',
      'APPROVAL_VOID',
      'WAKE_NOT_ALLOWED',
    ],
  ],
  [Exit.pending, ['APPROVAL_PENDING']],
];

export function exitCodeFor(errorCode: string): number {
  return CODES.find(([, codes]) => codes.some((code) => code === errorCode))?.[0] ?? Exit.failed;
}
