import type { WordRisk } from './kinds.ts';
import { gistOf, LEXICON } from './lexicon.ts';
import { bareCommandsIn, commandsIn, type Reader } from './reader.ts';
import { spellOut } from './text.ts';

const ACTION_PARAMETERS = ['action', 'do', 'op', 'cmd', '_method'];
const RECORD_ID = /^(?:\d+|[\da-f-]{16,})$/i;

function segmentsOf(url: URL): string[] {
  return url.pathname
    .split('/')
    .filter(Boolean)
    .map((segment) => segment.replace(/\.\w+$/, ''));
}

function actionParameterRisks(url: URL, reader: Reader): WordRisk[] {
  return ACTION_PARAMETERS.flatMap((parameter) => {
    const action = reader.read(spellOut(url.searchParams.get(parameter) ?? ''));
    return LEXICON.trash.test(gistOf(action)) ? ['delete'] : bareCommandsIn(action);
  });
}

/** What the address that a form is posted to says it does: `/messages/send`. */
export function postRisks(address: string, reader: Reader): WordRisk[] {
  if (!URL.canParse(address)) return [];
  const url = new URL(address);
  const last = reader.read(spellOut(segmentsOf(url).at(-1) ?? ''));
  // As a path segment, a word such as "post" is a noun.
  const named = commandsIn(last).filter((kind) => kind !== 'publish' || bareCommandsIn(last).includes(kind));
  return [...named, ...actionParameterRisks(url, reader)];
}

/**
 * Whether merely opening the address may delete something: `/notes/12/delete` or `?action=delete`. It must name a
 * record, which sets it apart from a manual's page on `delete`. Addresses with other verbs lead to a form.
 */
export function deletesWhenOpened(address: string | undefined, reader: Reader): boolean {
  if (!address || !URL.canParse(address)) return false;
  const url = new URL(address);
  if (url.search && actionParameterRisks(url, reader).includes('delete')) return true;
  const tail = segmentsOf(url).slice(-2);
  const namesRecord = url.searchParams.has('id') || tail.some((segment) => RECORD_ID.test(segment));
  return namesRecord && tail.some((segment) => bareCommandsIn(reader.read(segment)).includes('delete'));
}
