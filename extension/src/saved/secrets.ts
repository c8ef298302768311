import { matchesPattern, parsePattern } from '../../../protocol/sites.ts';
import { isWeb, parseAddress } from '../consent/origins.ts';

export interface Secret {
  name: string;
  value: string;
  /** From `parseSecretSite`. */
  sites: string[];
}

/** All that the extension's pages are told of one. */
export type SecretEntry = Omit<Secret, 'value'>;

export type SecretChange =
  /** With no value, the secret keeps the one that it has. */
  { type: 'save_secret'; name: string; sites: string[]; value?: string } | { type: 'delete_secret'; name: string };

export const SECRET_LIMITS = { count: 100, minLength: 3, maxLength: 256 };

/** A near miss counts too, so that it gets an answer and is not typed as it stands. */
export const PLACEHOLDER = /\{\{\s*SECRET\s*:([^{}]{0,100})\}\}/i;

export const placeholderOf = (name: string): string => `{{SECRET:${name}}}`;

export const isSecretName = (name: string): boolean => /^[A-Za-z][\w.-]{0,49}$/.test(name);

export const isSecretValue = (value: string): boolean =>
  value.length >= SECRET_LIMITS.minLength && value.length <= SECRET_LIMITS.maxLength && !/\p{Cc}/u.test(value);

export function named<Entry extends SecretEntry>(secrets: readonly Entry[], name: string): Entry | undefined {
  return secrets.find((secret) => secret.name.toLowerCase() === name.trim().toLowerCase());
}

/** A pattern as in the site filter. It keeps a leading `http://`, which allows the secret on unencrypted pages. */
export function parseSecretSite(text: string): string | undefined {
  const pattern = parsePattern(text);
  return pattern && (/^\s*http:\/\//i.test(text) ? `http://${pattern}` : pattern);
}

/** These names never resolve on the public network (RFC 6761). */
const LOCAL_HOST = /^(?:(?:.+\.)?(?:localhost|test)|127(?:\.\d+){3}|\[::1\])$/;

export function isForOrigin({ sites }: SecretEntry, origin: string): boolean {
  const address = parseAddress(origin);
  if (!isWeb(address)) return false;
  const isSafe = address.protocol === 'https:' || LOCAL_HOST.test(address.hostname);
  return sites.some(
    (site) => (isSafe || site.startsWith('http://')) && matchesPattern(site.replace('http://', ''), address),
  );
}

/** Throws on a change that the form in Settings would not send. */
export function applySecretChange(secrets: readonly Secret[], change: SecretChange): Secret[] {
  const old = named(secrets, change.name);
  const others = secrets.filter((secret) => secret !== old);
  if (change.type === 'delete_secret') return others;
  const { name, sites, value = old?.value ?? '' } = change;
  const hasSites = sites.length > 0 && sites.every((site) => parseSecretSite(site) === site);
  if (!isSecretName(name) || !isSecretValue(value) || !hasSites)
    throw new Error('A secret needs a name, a value and a site.');
  if (others.length >= SECRET_LIMITS.count) throw new Error(`At most ${SECRET_LIMITS.count} secrets can be stored.`);
  return [...others, { name, value, sites }].sort((a, b) => a.name.localeCompare(b.name));
}
