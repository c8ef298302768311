import { hideSecrets } from '../../saved/echoes.ts';
import { SecretFields } from './secret-fields.ts';

const MASK = '(masked)';

const SECRET_WORDS =
  /(?:^| )(?:pass|pw|pwd|pin|otp|totp|cvv2?|cvc|csc|sid|sig|jwt|auth|authorization|authentication|bearer|cookies?|session|ticket|signature|assertion|verifier|credentials?|(?:api|access|private|subscription|auth|master|license) keys?|(?:card|cc) (?:number|num|no)|(?:time|auth|security|verification|recovery|backup|mfa|2fa|sms) codes?)(?: |$)|passw(?:or)?d|pass(?:code|phrase)|secret(?!ar)|token(?: |$)|apikey|accesskey|sess(?:ion)?id|[cx]srf|saml ?re|cardnumber/;
/** A name that ends so says something about a credential, and holds none. */
const ABOUT_WORDS = / (?:type|count|length|url|uri|endpoint|method|required|enabled|expires|expiry|at|in)$/;
/** In an address these are OAuth codes and API keys. In JSON they are mostly error codes and map keys. */
const SECRET_IN_URLS = /^(?:code|key)$/i;
const KNOWN_TOKENS =
  /(?<![\w-])(?:eyJ[\w-]{8,}\.[\w-]*\.[\w.-]*|(?:sk|rk)[-_][\w-]{20,}|(?:gh[pousr]|github_pat)_\w{20,}|glpat-[\w-]{20,}|xox[a-z]-[\w-]{10,}|A[KS]IA[A-Z\d]{16}|AIza[\w-]{35})|(?<=\bBearer )[\w.~+/-]{8,}=*/g;

const STRING = String.raw`"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?`;
const PROPERTY =
  /(?:"([^"\\\n]{1,64})"|'([^'\\\n]{1,64})'|(?<![\w$-])([\w$-]{1,64}))\s{0,20}(?::|=(?= ?["']))\s{0,20}/g;
const VALUE = new RegExp(String.raw`${STRING}|-?\d[\d.]*|[[{]`, 'y');
const BRACKETS = new RegExp(String.raw`${STRING}|[[\]{}]`, 'g');
const PARAMETER = /(?<=^|[?&#;\s"'])([\w%.[\]$-]{1,100})=/g;
const PARAMETER_VALUE = /[^&#;\s"'<>]*/y;
const ENCODED_VALUE = /(?<==)[^&#;\s"'<>=?]+/g;
/** Outside quotes, only words that are hardly ever followed by anything else. */
const IN_PROSE = /(\b(?:password|passwd|secret|api[_ ]?key): +)[^\s"'[{(]\S*/gi;
const NAME_THEN_VALUE = /("(?:name|key|id)"\s*:\s*"([^"]{1,100})"\s*,\s*"value"\s*:\s*)"(?:[^"\\]|\\.)*"?/g;
const MULTIPART_FIELD = /(; name="([^"]{1,100})"\r\n(?:[^\r\n]{1,200}\r\n){0,5}\r\n)[\s\S]*?(?=\r\n--|$)/g;
const XML_ELEMENT = /(<([\w:.-]{1,64})(?:\s[^<>]{0,500})?>)[^<]+(?=<\/\2>)/g;
const FIELD_TAG = /<(?:input|meta)\b[^<>]*/gi;
const FIELD_NAMES = /\b(?:name|id|type|autocomplete)\s*=\s*["']?([^"'\s>]+)/gi;
const FIELD_VALUE = /\b(value|content)\s*=\s*(?:"[^"]*"?|'[^']*'?|[^\s>]+)/gi;

/** Masks values and never names, so that a reader still sees which credential was sent. */
export class CredentialMask {
  readonly #fieldNames: ReadonlySet<string>;
  readonly #fieldValues?: RegExp;

  constructor(fields: SecretFields = new SecretFields()) {
    this.#fieldNames = fields.names;
    this.#fieldValues = fields.valuePattern();
  }

  header(name: string, value: string): string {
    const lower = name.toLowerCase();
    if (lower === 'cookie') return value.replace(/(^|; *)([^=;]*=)?[^;]+/g, `$1$2${MASK}`);
    if (lower === 'set-cookie') return value.replace(/^([^=;]*=)?[^;\n]+/gm, `$1${MASK}`);
    if (lower.endsWith('authorization')) return `${/^[A-Za-z][\w-]{2,19} /.exec(value)?.[0] ?? ''}${MASK}`;
    // Pages pass tokens as a socket's subprotocol, since they cannot set headers on it.
    if (lower === 'sec-websocket-protocol') return value.replace(/[^\s,]{24,}/g, MASK);
    if (lower.startsWith('access-control-')) return value;
    return this.#isSecret(name) || /^x-.*-key$/.test(lower) ? MASK : this.text(value);
  }

  /** An address, a console message, or a body: JSON, a form, multipart, XML, HTML or a script, whole or cut short. */
  text(given: string): string {
    // First, since a mask that took only part of a stored secret would leave the rest unknown.
    const text = hideSecrets(given);
    const keepingStart = (whole: string, start: string, name: string): string =>
      this.#isSecret(name) ? start + MASK : whole;
    const masked = (this.#fieldValues ? text.replace(this.#fieldValues, MASK) : text)
      .replace(KNOWN_TOKENS, MASK)
      .replace(/(?<=:\/\/)[^/\s"'<>]+(?=@)/g, MASK)
      .replace(FIELD_TAG, (tag) => this.#fieldTag(tag))
      .replace(MULTIPART_FIELD, keepingStart)
      .replace(XML_ELEMENT, keepingStart)
      .replace(NAME_THEN_VALUE, (whole, start, name) => (this.#isSecret(name) ? `${start}"${MASK}"` : whole))
      .replace(/(?<!\\)"(?:[^"\\\n]|\\.)*"?/g, (literal) => this.#nestedJson(literal))
      .replace(ENCODED_VALUE, (value) => this.#encoded(value))
      .replace(IN_PROSE, `$1${MASK}`);
    const isSecretParameter = (name: string): boolean => this.#isSecret(decode(name)) || SECRET_IN_URLS.test(name);
    const parameters = { keys: PARAMETER, isSecret: isSecretParameter, endOf: endOfParameter, mask: MASK };
    const properties = {
      keys: PROPERTY,
      isSecret: (name: string) => this.#isSecret(name),
      endOf: endOfValue,
      mask: `"${MASK}"`,
    };
    return maskValues(maskValues(masked, parameters), properties);
  }

  #isSecret(name: string): boolean {
    const words = name
      .replace(/([a-z\d])([A-Z])/g, '$1 $2')
      .replace(/[^A-Za-z\d]+/g, ' ')
      .trim()
      .toLowerCase();
    return this.#fieldNames.has(name) || (SECRET_WORDS.test(words) && !ABOUT_WORDS.test(words));
  }

  /** A parameter's value can be an encoded address or JSON, with credentials of its own. */
  #encoded(value: string): string {
    if (!value.includes('%')) return value;
    const inner = decode(value);
    if (inner === value || !/[=:]/.test(inner) || /%25(?:25){3}/.test(value)) return value;
    const masked = this.text(inner);
    return masked === inner ? value : encodeURIComponent(masked.toWellFormed());
  }

  #fieldTag(tag: string): string {
    const isSecret = [...tag.matchAll(FIELD_NAMES)].some(([, name = '']) => this.#isSecret(name));
    return isSecret ? tag.replace(FIELD_VALUE, `$1="${MASK}"`) : tag;
  }

  /** JSON inside a JSON string, as GraphQL variables and logged payloads often are. */
  #nestedJson(literal: string): string {
    if (!literal.includes('\\"')) return literal;
    const inner = literal.slice(1, literal.endsWith('"') ? -1 : undefined).replace(/\\(["\\])/g, '$1');
    const masked = this.text(inner);
    return masked === inner ? literal : JSON.stringify(masked);
  }
}

interface Syntax {
  /** Matches up to where a value starts, and captures its name. */
  keys: RegExp;
  isSecret(name: string): boolean;
  endOf(text: string, start: number): number;
  mask: string;
}

function maskValues(text: string, { keys, isSecret, endOf, mask }: Syntax): string {
  let result = '';
  let copied = 0;
  for (const key of text.matchAll(keys)) {
    if (key.index < copied || !isSecret(key.slice(1).join(''))) continue;
    const start = key.index + key[0].length;
    const end = endOf(text, start);
    if (/^(?:""|''|\[\]|\{\})?$/.test(text.slice(start, end))) continue;
    result += text.slice(copied, start) + mask;
    copied = end;
  }
  return result + text.slice(copied);
}

function endOfParameter(text: string, start: number): number {
  PARAMETER_VALUE.lastIndex = start;
  return start + (PARAMETER_VALUE.exec(text)?.[0].length ?? 0);
}

/** A list or an object is one value. */
function endOfValue(text: string, start: number): number {
  VALUE.lastIndex = start;
  const value = VALUE.exec(text)?.[0] ?? '';
  if (value !== '[' && value !== '{') return start + value.length;
  let depth = 0;
  for (const { 0: token, index } of text.slice(start).matchAll(BRACKETS)) {
    if (token === '[' || token === '{') depth++;
    if ((token === ']' || token === '}') && --depth === 0) return start + index + 1;
  }
  return text.length;
}

function decode(component: string): string {
  return new URLSearchParams(`v=${component}`).get('v') ?? component;
}
