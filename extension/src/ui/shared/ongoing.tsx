import type { VNode } from 'preact';
import type { Ongoing } from '../contract.ts';
import { Button, Sentence } from './controls.tsx';
import { showTab, type Tabs } from './tabs.ts';
import { oneLine, t } from './text.ts';
import { send } from './worker.ts';

/** A recording that runs, or a guide or pick that waits, with the way to end it. */
export function OngoingNotice({ item: { id, kind, agent, tab }, tabs }: { item: Ongoing; tabs: Tabs }): VNode {
  const end = (keep: boolean): unknown => send({ type: 'end_ongoing', id, keep });
  const isRecording = kind === 'recording';
  return (
    <div class={isRecording ? 'notice ongoing bad' : 'notice ongoing'}>
      <p role="status">
        <Sentence of={[`ongoing_${kind}`, oneLine(agent), oneLine(tabs.byId.get(tab)?.title ?? '')]} />
      </p>
      {tab !== tabs.current?.id && <Button onPress={() => showTab(tab)}>{t('goToTab')}</Button>}
      {isRecording && <Button onPress={() => end(true)}>{t('ongoingSave')}</Button>}
      <Button onPress={() => end(false)}>{t(isRecording ? 'ongoingDiscard' : 'dismiss')}</Button>
    </div>
  );
}
