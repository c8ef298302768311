import { ToolError } from '../../../../protocol/errors.ts';
import type { Access } from '../../consent/access.ts';
import { siteOf } from '../../consent/origins.ts';
import type { Decision } from '../state/card-desk.ts';

/** The same words for a tab that is not shared and one that never was. */
export function tabNotFound(): ToolError {
  return new ToolError(
    'TAB_NOT_FOUND',
    'No such tab is shared with you.',
    'Call list_tabs, or request_access to ask for one.',
  );
}

export function refusalFor(access: Access): ToolError {
  if (access.state === 'hidden') return tabNotFound();
  if (access.state === 'held') {
    return new ToolError(
      'TAB_HELD',
      'The user has taken over this tab.',
      'Leave it alone, or wait_for it to come back.',
    );
  }
  const site = access.share.scope === 'everything' ? 'its shared site' : siteOf(access.share.origin);
  return new ToolError(
    'TAB_PAUSED',
    `The tab left ${site}, and is paused until it is back or the user confirms the new site.`,
    'Navigate back or to a URL, wait_for it to return, or use handoff for a sign-in.',
  );
}

export function readOnly(): ToolError {
  return new ToolError(
    'READ_ONLY',
    'The user allows reading only.',
    'Read the page, or ask the user to allow changes.',
  );
}

export function siteBlocked(): ToolError {
  const cause = "That leads to a site which the user's site filter excludes.";
  return new ToolError('SITE_BLOCKED', cause, 'Do not try to reach it another way.', 'not_started');
}

export function confined(): ToolError {
  const cause = 'The user told you to stay in this tab.';
  return new ToolError(
    'NOT_ALLOWED',
    cause,
    'Do the task in that tab, or tell the user why you cannot.',
    'not_started',
  );
}

export function outsideSchedule(what: 'site' | 'step'): ToolError {
  const cause =
    what === 'site'
      ? 'That site is not among those that the user approved for this schedule.'
      : 'That needs the user, and nobody is there to ask during a scheduled run.';
  const next = 'Do not work round it. Do what you can without it, and say what was left undone.';
  return new ToolError('NOT_ALLOWED', cause, next, 'not_started');
}

export function denied({ unanswered }: Decision): ToolError {
  const cause = unanswered ? 'The user did not answer within 5 minutes.' : 'The user denied this.';
  return new ToolError('APPROVAL_DENIED', cause, 'Do not retry it or work round it. Tell the user.', 'not_started');
}

export function approvalVoid(cause: string): ToolError {
  return new ToolError(
    'APPROVAL_VOID',
    cause,
    'Read the page, and make the call again if it still applies.',
    'not_started',
  );
}

export function noLongerMatches(): ToolError {
  return approvalVoid('The page no longer matches what the user approved.');
}

export const WAKE_REFUSALS = {
  quiet: 'you passed quiet',
  bell: "the user switched off this share's bell",
  silent: 'the user switched Silent on',
};

export function wakeNotAllowed(refusal: keyof typeof WAKE_REFUSALS): ToolError {
  const cause = `That would take the user's focus, and ${WAKE_REFUSALS[refusal]}.`;
  return new ToolError(
    'WAKE_NOT_ALLOWED',
    cause,
    'Work in the tab where it is: reading and acting need no focus.',
    'not_started',
  );
}
