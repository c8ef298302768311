import assert from 'node:assert/strict';

/** What lies between the marks of untrusted text. */
export function fencedIn(reply) {
  const match = /^<(untrusted-page-\d+)>\n([\s\S]*)\n<\/\1>$/m.exec(reply);
  assert.ok(match, `No fenced text in: ${reply.slice(0, 300)}`);
  return match[2];
}

export const cursorIn = (reply) => /cursor "([^"]+)"/.exec(reply.slice(reply.lastIndexOf('</untrusted')))?.[1];

/** The outline's lines, without the page's own line, and with `[e]` or `[fe]` for each ref. */
export async function outlineOf(tab, args) {
  const lines = fencedIn(await tab.ok('get_dom_snapshot', args)).split('\n');
  return lines.slice(1).map((line) => line.replace(/^( *)\[(f?)\d*e\d+\]/, '$1[$2e]').replace(/ f\d+$/, ' f'));
}

export async function contentOf(tab, args) {
  return fencedIn(await tab.ok('get_page_content', args)).replace(/^page .*\n\n/, '');
}

/** Every reply that reads the tab, as one text. */
export async function everythingRead(tab) {
  const replies = [
    await tab.ok('get_dom_snapshot'),
    await tab.ok('get_dom_snapshot', { filter: 'interactive' }),
    await tab.ok('get_page_content'),
    await tab.ok('get_page_content', { format: 'text' }),
    await tab.ok('get_page_content', { format: 'html' }),
    await tab.ok('get_page_content', { article: true }),
    await tab.ok('find', { role: 'textbox' }),
    await tab.ok('list_frames'),
  ];
  return replies.join('\n');
}

/** Each part of a read, following its cursors. */
export async function allParts(tab, tool, args) {
  const replies = [await tab.ok(tool, args)];
  for (let cursor = cursorIn(replies[0]); cursor; cursor = cursorIn(replies.at(-1))) {
    assert.ok(replies.length < 100, 'The cursors do not end.');
    replies.push(await tab.ok(tool, { ...args, cursor }));
  }
  return replies.map(fencedIn);
}

export function refOf(reply, text) {
  const ref = /\[(\w+)\]/.exec(reply.split('\n').find((line) => line.includes(text)) ?? '')?.[1];
  assert.ok(ref, `No ref for ${text} in: ${reply}`);
  return ref;
}

export const repeat = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join('');
