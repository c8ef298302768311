import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { originOf } from '../../../consent/origins.ts';
import { IconButton } from '../../shared/controls.tsx';
import { t } from '../../shared/text.ts';
import { problem } from '../../shared/worker.ts';
import type { PanelProps } from '../parts.ts';
import { PICK_PORT, type PickReply, type PickRequest } from './contract.ts';

/** What the user picks joins the message being written, and reaches the agent only when that is sent. */
export function PickButton({ tab, draft }: PanelProps): VNode {
  const isPicking = useSignal(false);
  const end = (): void => {
    isPicking.value = false;
  };
  // The press was for this tab on this site.
  useEffect(() => end, [tab.id, originOf(tab.url)]);
  useEffect(() => {
    if (!isPicking.value) return undefined;
    problem.value = undefined;
    const port = chrome.runtime.connect({ name: PICK_PORT });
    port.postMessage({ tab: tab.id } satisfies PickRequest);
    port.onDisconnect.addListener(end);
    port.onMessage.addListener(({ picked, failed }: PickReply) => {
      if (failed) problem.value = t('showPickFailed');
      if (picked)
        draft.attach({ name: t('showPicked'), mimeType: 'text/plain', data: picked.data, source: picked.url });
      end();
    });
    // The focus stays in the panel until the user presses something in the page.
    const onKey = ({ key }: KeyboardEvent): unknown => key === 'Escape' && end();
    addEventListener('keydown', onKey);
    return () => {
      removeEventListener('keydown', onKey);
      port.disconnect();
    };
  }, [isPicking.value]);
  const toggle = (): void => {
    isPicking.value = !isPicking.value;
  };
  return <IconButton icon="pick" label={t('showPick')} pressed={isPicking.value} onPress={toggle} />;
}
