import { ToolError } from '../../../../protocol/errors.ts';
import { hideEchoes, seeksEchoes } from './echoes.ts';
import { attribute, attributeNames } from './native.ts';
import { HARMLESS_ATTRIBUTES, isSecretField } from './secrets.ts';
import { queryAllDeep } from './tree.ts';

/** An attribute's name before a comparison, as Chrome writes a selector. */
const COMPARED = /\[(?:\*?\|)?((?:\\.|[^\\[\]=~|^$*])+)[~|^$*]?=/g;

/** The attributes whose text the selector tests. Chrome's parser takes out comments, spaces and needless escapes. */
function comparedAttributes(selector: string): string[] {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`${selector}{}`);
  const [rule] = sheet.cssRules;
  // Only a selector with a bracket left open matches elements and makes no rule.
  if (!(rule instanceof CSSStyleRule)) {
    throw new ToolError('INVALID_ARGUMENT', 'selector leaves a bracket open.', 'Close it.');
  }
  return [...rule.selectorText.matchAll(COMPARED)].map(([, name = '']) => name.replace(/\\(.)/g, '$1'));
}

function holdsSecretIn(field: Element, name: string): boolean {
  const written = attribute(field, name);
  if (!written || !isSecretField(field)) return false;
  return name.toLowerCase() === 'value' || ('value' in field && field.value === written);
}

function holdsEchoIn(name: string): boolean {
  const shows = (written: string): boolean => hideEchoes(written) !== written;
  return queryAllDeep('*').some((element) =>
    attributeNames(element).some(
      (each) => each.replace(/^.*:/, '').toLowerCase() === name.toLowerCase() && shows(attribute(element, each) ?? ''),
    ),
  );
}

/**
 * The matches of a selector that an agent gave. React copies what is typed into the `value` attribute, where
 * `[value^=a]` would spell out a password. Whether such a selector is refused does not depend on the text it tries.
 */
export function matchesOf(selector: string, query: (selector: string) => Element[] = queryAllDeep): Element[] {
  const matches = query(selector);
  const names = selector.includes('=') ? comparedAttributes(selector) : [];
  const telling = names.filter((name) => !HARMLESS_ATTRIBUTES.test(name));
  const fields = telling.length > 0 ? query('input, textarea') : [];
  const name =
    telling.find((each) => fields.some((field) => holdsSecretIn(field, each))) ??
    (seeksEchoes() ? names.find(holdsEchoIn) : undefined);
  if (name === undefined) return matches;
  const message = `selector tests the attribute ${JSON.stringify(name)}, in which this page keeps a secret.`;
  throw new ToolError('INVALID_ARGUMENT', message, 'Use a ref from an outline or from find.');
}
