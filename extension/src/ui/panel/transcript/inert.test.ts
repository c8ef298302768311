import assert from 'node:assert/strict';
import { test } from 'node:test';
import { marked } from 'marked';
import { inert } from './inert.ts';

test('copied and exported Markdown loads nothing where it is opened', () => {
  for (const hostile of [
    '![chart](http://a.test/?secret)',
    '!![twice](http://a.test/) and ![by reference][r]\n\n[r]: http://a.test/',
    '> - | a |\n>   |---|\n>   | ![in a table](http://a.test/) |',
    'Text <img src="http://a.test/"> <IMG/src=http://a.test/>',
    '<div>\n![after a tag](http://a.test/)\n<link rel=stylesheet href=http://a.test/>',
    '<div>\n```\n\n<img src=http://a.test/>',
    '<div>\n```\n\n```\n![hidden in code](http://a.test/)\n```',
  ])
    assert.doesNotMatch(marked.parse(inert(hostile)), /<(img|link|div)/i, hostile);
  assert.equal(inert(`${'>'.repeat(9000)} ![deep](x)`).includes('!['), false);
});

test('ordinary Markdown is copied as it is', () => {
  const text = '# Title\n\nA [link][r], `<b>` and 1 < 2<br>\n\n- ```rust\n  vec![1]\n  ```\n\n[r]: http://a.test/\n';
  assert.equal(inert(text), text);
});
