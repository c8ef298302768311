import { parse, stringify } from 'yaml';
import type { Skill } from '../../../../../protocol/generated/chat-types.ts';
import { messageOf } from '../../../../../protocol/wire/errors.ts';
import { isRecord } from '../../../../../protocol/wire/json.ts';
import { Problem } from '../../state/problem.ts';
import { parseScope } from './scope.ts';

export const MAKE_SKILL = 'make-skill';
export const MAX_BODY = 100_000;
/** The limits of the Agent Skills format. */
const MAX_NAME = 64;
const MAX_DESCRIPTION = 1024;

/** A skill as it is stored, whoever wrote it. */
export function checkSkill(skill: Skill): Skill {
  const name = (
    skill.name
      // Some letters and marks are invisible, and could carry words that the user does not see.
      .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
      .normalize()
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? []
  ).join('-');
  const description = skill.description.replace(/\s+/g, ' ').trim();
  const body = skill.body.replace(/\r\n?/g, '\n').trim();
  if (!name || name.length > MAX_NAME || name === MAKE_SKILL) {
    const fix = `Give it a name of up to ${MAX_NAME} letters, digits and hyphens, other than ${MAKE_SKILL}.`;
    throw new Problem(`A skill cannot be named ${JSON.stringify(skill.name.slice(0, 80))}.`, fix);
  }
  if (!description || description.length > MAX_DESCRIPTION) {
    throw new Problem(`The description must have 1 to ${MAX_DESCRIPTION} characters.`, 'Say when to use the skill.');
  }
  if (!body || body.length > MAX_BODY) {
    throw new Problem(`The instructions must have 1 to ${MAX_BODY} characters.`, 'Write the steps to follow.');
  }
  return { name, description, site: parseScope(skill.site), body, extra: skill.extra };
}

export function decodeSkillFile(bytes: Uint8Array): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Problem('The file is not UTF-8. It may be UTF-16 or ANSI.', 'Save it as UTF-8.');
  }
}

/** With no front matter, the name comes from the folder or the first line, and the description from the first text. */
export function parseSkillFile(file: string, folderName?: string): Skill {
  if (file.includes('\0')) throw new Problem('The file is binary or UTF-16.', 'Save it as UTF-8 text.');
  const clean = file.replace(/\r\n?/g, '\n').trim();
  if (!clean) throw new Problem('The file is empty.', 'Write the steps to follow.');
  // Copied from a chat, it comes in a code fence.
  const text = /^(`{3,})(?:markdown|md|yaml)?[ \t]*\n(---.*)\n\1$/s.exec(clean)?.[2] ?? clean;
  if (/^<(?:!doctype html|html)/i.test(text)) throw new Problem('That is a web page.', 'Link to the raw SKILL.md.');
  const hasFront = /^---[^\S\n]*\n/.test(text);
  const front = hasFront ? /^---[^\S\n]*\n(.*?)^(?:---|\.\.\.)[^\S\n]*$/ms.exec(text) : undefined;
  if (hasFront && !front) throw new Problem('The front matter is not closed.', 'End it with a line of three hyphens.');
  const { name, description, ...extra } = parseFrontMatter(front?.[1] ?? '');
  const { site, ...metadata } = isRecord(extra.metadata) ? extra.metadata : {};
  const body = text.slice(front?.[0].length ?? 0);
  const lines = body.split('\n').filter((line) => line.trim());
  return checkSkill({
    name: String(name || folderName || lines[0]?.slice(0, MAX_NAME) || ''),
    description: String(description || (lines.find((line) => !line.startsWith('#')) ?? lines[0])?.slice(0, 200) || ''),
    site: String(site ?? extra.site ?? ''),
    body,
    extra: { ...extra, site: undefined, metadata: Object.keys(metadata).length > 0 ? metadata : undefined },
  });
}

function parseFrontMatter(yaml: string): Record<string, unknown> {
  // People write "Use when: …", "issue #1", "[day] [dish]" and "*.example.com" unquoted, which YAML refuses or cuts short.
  const mended = yaml
    .replace(/.+/g, (line) => line.trimEnd())
    .replace(/^\t+/gm, (tabs) => '  '.repeat(tabs.length))
    .replace(/^(name|description)[^\S\n]*:[^\S\n]*/gim, (_, key: string) => `${key.toLowerCase()}: `)
    .replace(/^(description|argument-hint): (?![|>\n]|(["']).*\2$|["'][^"'\n]*$)/gm, '$1: >1-\n ')
    .replace(/^( *site): +(\*.*)$/gm, '$1: "$2"');
  try {
    const fields: unknown = parse(mended, { logLevel: 'error', prettyErrors: false });
    if (fields === null || isRecord(fields)) return fields ?? {};
    throw new Error('it has no "key: value" lines');
  } catch (error) {
    throw new Problem(`The front matter is not valid YAML: ${messageOf(error)}.`, 'Correct it.');
  }
}

/** The site goes under `metadata`, which the format keeps for a client's own fields. */
export function printSkillFile({ name, description, site, body, extra = {} }: Skill): string {
  const metadata = site ? { ...(isRecord(extra.metadata) && extra.metadata), site } : extra.metadata;
  return `---\n${stringify({ name, description, ...extra, metadata }, { lineWidth: 0 })}---\n\n${body}\n`;
}
