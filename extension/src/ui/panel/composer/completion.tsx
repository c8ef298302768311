import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import { useEffect, useId } from 'preact/hooks';
import { oneLine, t } from '../../shared/text.ts';
import { COMMAND_SOURCES, type SlashCommand } from '../parts.ts';
import type { Draft } from './draft.ts';

const MAX_SHOWN = 6;

interface Completion {
  list: VNode | null;
  /** For the text field. */
  aria: { 'aria-controls'?: string; 'aria-activedescendant'?: string };
  /** Returns whether the key was the list's. */
  takeKey(key: string): boolean;
}

/** Offers commands while the message is a slash and the start of a name. */
export function useCompletion(draft: Draft, agentCommands: SlashCommand[] = []): Completion {
  const id = useId();
  const ours = useSignal<SlashCommand[]>([]);
  const position = useSignal(0);
  const dismissedAt = useSignal<string | undefined>(undefined);
  const typed = /^\/(\S*)$/.exec(draft.text.value)?.[1]?.toLowerCase();
  const isTyping = typed !== undefined;

  useEffect(() => {
    dismissedAt.value = undefined;
    if (!isTyping) return;
    void Promise.allSettled(COMMAND_SOURCES.map((source) => source())).then((lists) => {
      ours.value = lists.flatMap((list) => (list.status === 'fulfilled' ? list.value : []));
    });
  }, [isTyping]);
  useEffect(() => {
    position.value = 0;
  }, [typed]);

  const offset = ({ name }: SlashCommand): number => name.toLowerCase().indexOf(typed ?? '');
  const all = new Map([...agentCommands, ...ours.value].map((command) => [command.name, command]));
  const matches = [...(isTyping && typed !== dismissedAt.value ? all.values() : [])]
    .filter((command) => offset(command) >= 0)
    .sort((a, b) => offset(a) - offset(b) || a.name.localeCompare(b.name))
    .slice(0, MAX_SHOWN);
  const current = matches[position.value] ?? matches[0];
  if (!current) return { list: null, aria: {}, takeKey: () => false };

  const index = matches.indexOf(current);
  const accept = ({ name }: SlashCommand): unknown => (draft.text.value = `/${name} `);
  const keys: Record<string, (() => unknown) | undefined> = {
    ArrowDown: () => (position.value = (index + 1) % matches.length),
    ArrowUp: () => (position.value = (index || matches.length) - 1),
    Enter: () => accept(current),
    Tab: () => accept(current),
    Escape: () => (dismissedAt.value = typed),
  };
  const list = (
    <div id={id} class="completion" role="listbox" aria-label={t('panelCommands')}>
      {matches.map((command, each) => (
        // biome-ignore lint/a11y/useFocusableInteractive: the focus stays in the text field.
        <div
          key={command.name}
          id={`${id}-${each}`}
          role="option"
          class="clip"
          aria-selected={command === current}
          onMouseDown={(event) => {
            event.preventDefault();
            accept(command);
          }}
        >
          /{oneLine(command.name)} <span class="hint">{oneLine(command.description)}</span>
        </div>
      ))}
    </div>
  );
  return {
    list,
    aria: { 'aria-controls': id, 'aria-activedescendant': `${id}-${index}` },
    takeKey(key): boolean {
      keys[key]?.();
      return key in keys;
    },
  };
}
