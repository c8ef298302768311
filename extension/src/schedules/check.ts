import { judgeSite, type SiteFilter } from '../consent/filter.ts';
import { isWeb, parseSite } from '../consent/origins.ts';
import { type Plan, SCHEDULE_LIMITS, type When } from './schedule.ts';
import { nextTime } from './timing.ts';

export type PlanFault = 'name' | 'prompt' | 'agent' | 'time' | 'interval' | 'cron' | 'sites' | 'blocked' | 'webhook';

/** The first thing that is wrong with a plan. Its sites may still be as a person writes them. */
export function faultOf(plan: Plan, filter: SiteFilter, now: number): PlanFault | undefined {
  const fits = (text: string, limit: number): boolean => text.trim() !== '' && text.length <= limit;
  if (!fits(plan.name, SCHEDULE_LIMITS.name)) return 'name';
  if (!fits(plan.prompt, SCHEDULE_LIMITS.prompt)) return 'prompt';
  const { sites, webhook } = plan;
  if (sites.length === 0 || sites.length > SCHEDULE_LIMITS.sites || !sites.every(parseSite)) return 'sites';
  if (originsOf(sites).some((origin) => judgeSite(filter, origin) === 'block')) return 'blocked';
  if (plan.agent === '') return 'agent';
  return whenFault(plan.when, now) ?? (webhook === undefined || isWebhook(webhook) ? undefined : 'webhook');
}

export function originsOf(sites: string[]): string[] {
  return [...new Set(sites.flatMap((site) => parseSite(site) ?? []))];
}

export function whenFault(when: When, now: number): PlanFault | undefined {
  if (when.kind === 'once') return when.at > now ? undefined : 'time';
  if (when.kind === 'interval') {
    const { minutes } = when;
    return Number.isInteger(minutes) && minutes >= 1 && minutes <= SCHEDULE_LIMITS.minutes ? undefined : 'interval';
  }
  // Croner takes text with a colon for a single date.
  if (when.pattern.includes(':')) return 'cron';
  try {
    return nextTime(when, now, now) === undefined ? 'cron' : undefined;
  } catch {
    return 'cron';
  }
}

/** fetch refuses an address with a user name in it. */
function isWebhook(url: string): boolean {
  const address = URL.parse(url) ?? undefined;
  return isWeb(address) && url.startsWith('http') && address.username === '' && address.password === '';
}
