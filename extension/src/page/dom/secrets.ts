import { labelsOf } from './labels.ts';
import { attribute, countElements, parentNode, queryAll, referencedBy, textContent } from './native.ts';
import { observeDeep } from './shadow.ts';
import { isMasked } from './text.ts';
import { queryAllDeep } from './tree.ts';

const SECRET_AUTOCOMPLETE = /\b(current-password|new-password|one-time-code|cc-number|cc-csc)\b/i;
const SECRET_WORDS = new RegExp(
  [
    String.raw`pass ?(word|wd|code|phrase|wort)|\b(pwd|t?otp|2fa|mfa|cv[vc]2?|csc)\b|\bpin\b(?! ?code)`,
    'one ?time ?(code|pass)|(verification|security|authentication|authenticator|recovery|backup|sms) ?code',
    String.raw`\b(card|cc) ?(number|num\b|no\b|code|verification)|credit ?card$`,
    'kennwort|kartennummer|mot de passe|numéro de carte|contraseña|número de (la )?tarjeta|\\bsenha\\b|wachtwoord',
    'пароль|номер карты|密码|密碼|验证码|卡号|パスワード|カード番号|비밀번호',
  ].join('|'),
  'i',
);
const TYPES_THAT_HOLD_SECRETS = new Set(['text', 'tel', 'number', 'hidden']);
const OTHER_TEXT_TYPES = new Set(['email', 'search', 'url']);
/** Any other attribute of a secret field may mirror its value. */
export const HARMLESS_ATTRIBUTES =
  /^(id|class|name|type|autocomplete|placeholder|aria-label|required|disabled|maxlength)$/;
const MAX_LABEL = 60;
const MAX_SCANNED_AT_START = 5000;

const oncePassword = new WeakSet<Node>();
/** A page may show a password by putting a new text field in the old one's place. */
const passwordKeys = new Set<string>();

function keysOf(field: HTMLInputElement): string[] {
  return [field.id && `#${field.id}`, field.name].filter(Boolean);
}

function remember(field: Node): void {
  if (!(field instanceof HTMLInputElement)) return;
  oncePassword.add(field);
  for (const key of keysOf(field)) passwordKeys.add(key);
}

function noteSwitches(records: MutationRecord[]): void {
  for (const { target, oldValue } of records) if (oldValue?.toLowerCase() === 'password') remember(target);
}

const switches = new MutationObserver(noteSwitches);
observeDeep(switches, { attributeFilter: ['type'], attributeOldValue: true });
const PASSWORDS = 'input[type=password]';
(countElements() > MAX_SCANNED_AT_START ? [...queryAll(document, PASSWORDS)] : queryAllDeep(PASSWORDS)).forEach(
  remember,
);

function labelTexts(field: HTMLInputElement): (string | null)[] {
  const labels = [...labelsOf(field), ...referencedBy(field, 'aria-labelledby')].map(textContent);
  return [...labels, attribute(field, 'aria-label'), field.placeholder];
}

function isCalledSecret(field: HTMLInputElement | HTMLTextAreaElement): boolean {
  // The label of a text area is often a sentence, such as "Never send us your password".
  const labels = field instanceof HTMLInputElement ? labelTexts(field) : [];
  const identifiers = [field.name, field.id].map((id) =>
    id.replace(/([a-z])([A-Z])/g, '$1 $2').replace(/[\W_]+/g, ' '),
  );
  return [...identifiers, ...labels].some((words) => {
    const short = words?.trim() ?? '';
    return short.length <= MAX_LABEL && SECRET_WORDS.test(short);
  });
}

/** One of the four to eight boxes that take a code one character each. */
function isCodeBox(field: HTMLInputElement): boolean {
  if (field.maxLength !== 1) return false;
  let group = parentNode(field);
  for (let level = 0; level < 3 && (group instanceof Element || group instanceof ShadowRoot); level++) {
    const boxes = queryAll(group, 'input[maxlength="1"]').length;
    if (boxes >= 4) return boxes <= 8;
    group = parentNode(group);
  }
  return false;
}

/** A password, one-time code, card number or card code. Only whether it is filled may leave the page. */
export function isSecretField(element: Element): boolean {
  const isInput = element instanceof HTMLInputElement;
  if (!isInput && !(element instanceof HTMLTextAreaElement)) return false;
  if (isInput) {
    noteSwitches(switches.takeRecords());
    if (element.type === 'password') remember(element);
    if (oncePassword.has(element)) return true;
  }
  const autocomplete = attribute(element, 'autocomplete') ?? '';
  // A list's search box says so only to keep the browser's own suggestions away.
  const isList = autocomplete === 'new-password' && attribute(element, 'role') === 'combobox';
  if (!isList && SECRET_AUTOCOMPLETE.test(autocomplete)) return true;
  if (isInput && !TYPES_THAT_HOLD_SECRETS.has(element.type)) {
    return OTHER_TEXT_TYPES.has(element.type) && isMasked(getComputedStyle(element));
  }
  if (isMasked(getComputedStyle(element)) || isCalledSecret(element)) return true;
  return isInput && (keysOf(element).some((key) => passwordKeys.has(key)) || isCodeBox(element));
}
