// Finds the stored secrets in a text, in the spellings that pages, addresses and formats give them.

import { placeholderOf, type Secret } from './secrets.ts';

/** A shorter value turns up by chance inside words and numbers, so it counts only where it stands alone. */
const MIN_ANYWHERE = 6;
/** Of a value that was cut short, this much has to be left. A shorter start could be guessed, and the mask would confirm it. */
const MIN_START = 24;
/** No spelling of a character is longer than this. */
const MAX_SPELLING = 20;
const SPACE = String.raw`\s|\+|%(?:25)?20|&nbsp;`;
const ENTITIES: Record<string, string> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot', "'": 'apos' };

const utf8 = (text: string): number[] => [...new TextEncoder().encode(text)];
const hex = (code: number, digits: number = 1): string => code.toString(16).padStart(digits, '0');
const literally = (text: string): string => text.replace(/[^\w]/gu, (sign) => `\\u{${hex(sign.codePointAt(0) ?? 0)}}`);

/** As it is, behind the backslashes of JSON or Markdown, and as URLs, JavaScript and HTML escape it. */
function spellingsOf(character: string): string {
  if (/[A-Za-z\d]/.test(character)) return character;
  const code = character.codePointAt(0) ?? 0;
  const units = character.split('').map((unit) => String.raw`\\{1,2}u${hex(unit.charCodeAt(0), 4)}`);
  const spellings = [
    utf8(character)
      .map((byte) => `%(?:25){0,2}${hex(byte, 2)}`)
      .join(''),
    units.join(''),
    `&(?:#0{0,3}${code}|#x0{0,3}${hex(code)}${character in ENTITIES ? `|${ENTITIES[character]}` : ''});`,
    String.raw`\\{0,3}${literally(character)}`,
  ];
  // What becomes of it where a page or a response names no character set.
  if (code > 0x7f) spellings.push(literally(new TextDecoder('windows-1252').decode(new Uint8Array(utf8(character)))));
  if (code > 0x7f && code <= 0xff) spellings.push(`%${hex(code)}`);
  return `(?:${spellings.join('|')})`;
}

function spelled(text: string): string {
  // A page groups the digits of a card or a code as it likes.
  const digits = text.replace(/[ -]/g, '');
  if (/^\d+$/.test(digits) && digits.length >= MIN_ANYWHERE) return [...digits].join(`(?:${SPACE}|-)?`);
  const words = text.split(/\s+/).map((word) => [...word].map(spellingsOf).join(''));
  return words.join(`(?:${SPACE}){1,${text.length}}`);
}

const standingAlone = (pattern: string): string =>
  String.raw`(?:(?<![a-z\d])|(?<=%[\da-f]{2}|\\[nrt]))${pattern}(?![a-z\d])`;

const placeholdersOf = (secrets: { name: string }[]): string =>
  String.raw`\{\{SECRET:(?:${secrets.map(({ name }) => literally(name)).join('|')})\}\}`;

/** Longest first, since one value may hold another. */
const masking =
  (patterns: Pick<Known, 'name' | 'inText'>[]) =>
  (text: string): string =>
    patterns.reduce(
      (rest, { name, inText }) => rest.replace(inText, (match, echo?: string) => (echo ? placeholderOf(name) : match)),
      text,
    );

/** What the value alone decides of a base64 text, at each of the three places in which it can start. */
function base64Forms(value: string): string[] {
  const bytes = utf8(value);
  const forms = [0, 1, 2].map((lead) => {
    const text = btoa(String.fromCharCode(...new Uint8Array(lead), ...bytes));
    return text.slice(Math.ceil((lead * 4) / 3), Math.floor(((lead + bytes.length) * 4) / 3));
  });
  const forUrls = forms.flatMap((form) => [form.replaceAll('+', '-').replaceAll('/', '_'), encodeURIComponent(form)]);
  return [...new Set([...forms, ...forUrls])];
}

interface Known extends Pick<Secret, 'name' | 'value'> {
  /** A placeholder comes first and stays as it is, so that a text can pass twice. The group is an echo. */
  inText: RegExp;
  /** The texts of neighbouring elements run together, so here a short value need not stand alone. */
  inPage: RegExp;
}

/** One pattern for each secret: a single one for all would be too large to compile. */
function knownOf({ name, value }: Pick<Secret, 'name' | 'value'>, placeholders: string): Known {
  const plain = spelled(value);
  const start = [...value].slice(0, MIN_START).join('');
  const cutShort = start === value ? [] : [String.raw`${spelled(start)}[^\n…]{0,${value.length * 3}}(?=…)`];
  const source =
    value.length >= MIN_ANYWHERE
      ? [plain, ...cutShort, ...base64Forms(value).map(literally)].join('|')
      : standingAlone(plain);
  const inPage = new RegExp(value.length >= MIN_ANYWHERE ? source : plain, 'giu');
  return { name, value, inText: new RegExp(`${placeholders}|(${source})`, 'giu'), inPage };
}

/** A secret stays here after it is changed or deleted. */
let known: Known[] = [];

export function hideFromNowOn(secrets: readonly Secret[]): void {
  const earlier = known.filter(({ value }) => secrets.every((secret) => secret.value !== value));
  const all = [...secrets, ...earlier].sort((a, b) => b.value.length - a.value.length);
  const placeholders = placeholdersOf(all);
  known = all.map((secret) => knownOf(secret, placeholders));
}

/** Puts each secret's placeholder in its place. */
export const hideSecrets = (text: string): string => masking(known)(text);

/** The same for every string in a JSON value. */
export function hideSecretsIn<T>(value: T): T {
  if (known.length === 0) return value;
  return JSON.parse(JSON.stringify(value, (_key, part) => (typeof part === 'string' ? hideSecrets(part) : part)));
}

/** How far to read past a cut, so that a secret which it would divide is whole. 0 when none is stored. */
export const echoReach = (): number => (known[0]?.value.length ?? 0) * MAX_SPELLING;

/** A piece of a page's text that spells the secret `name`. */
export interface Echo {
  name: string;
  text: string;
}

export const echoesIn = (page: string): Echo[] =>
  known.flatMap(({ name, inPage }) => [...new Set(page.match(inPage))].map((text) => ({ name, text })));

/** `hideSecrets` for a page, which is told only of its own echoes. Its outline collapses their spaces. */
export function maskFor(echoes: Echo[]): (text: string) => string {
  const placeholders = placeholdersOf(echoes);
  const patternOf = ({ name, text }: Echo): Pick<Known, 'name' | 'inText'> => {
    const plain = text.split(/\s+/).map(literally).join('\\s+');
    const source = text.length >= MIN_ANYWHERE ? plain : standingAlone(plain);
    return { name, inText: new RegExp(`${placeholders}|(${source})`, 'giu') };
  };
  return masking(echoes.toSorted((a, b) => b.text.length - a.text.length).map(patternOf));
}
