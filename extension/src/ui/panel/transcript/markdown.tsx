import type { Token } from 'marked';
import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { CopyButton } from '../../shared/controls.tsx';
import { oneLine, t } from '../../shared/text.ts';
import { blocksOf, sanitized } from './sanitize.ts';

function Code({ text, language = '' }: { text: string; language?: string }): VNode {
  return (
    <div class="code-block">
      <div class="line">
        <span class="hint clip grow">{oneLine(language)}</span>
        <CopyButton text={text} label={t('panelCopyCode')} />
      </div>
      <pre>{text}</pre>
    </div>
  );
}

function Block({ token, revision }: { token: Token; revision: string }): VNode {
  const box = useRef<HTMLDivElement | null>(null);
  // Each parse makes new tokens, and `revision` tells which differ.
  useLayoutEffect(() => box.current?.replaceChildren(sanitized([token])), [revision]);
  return token.type === 'table' ? (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a wide table scrolls, by keyboard too.
    <div ref={box} class="table" tabIndex={0} />
  ) : (
    <div ref={box} />
  );
}

/** An agent's text. While it streams, only the block that grew is drawn again, so a selection above it stays. */
export function Markdown({ text }: { text: string }): VNode {
  const blocks = useMemo(() => blocksOf(text), [text]);
  // A link's definition may come long after its use.
  const definitions = text.match(/^ {0,3}\[[^\]\n]+\]:.*/gm)?.join() ?? '';
  return (
    <div class="markdown" dir="auto">
      {blocks.map((token, index) =>
        token.type === 'code' ? (
          <Code key={index} text={token.text} language={token.lang} />
        ) : (
          <Block key={index} token={token} revision={token.raw + definitions} />
        ),
      )}
    </div>
  );
}
