import { useSignal } from '@preact/signals';
import { useEffect } from 'preact/hooks';
import type { ChatResult } from '../../../../../protocol/chat.ts';
import { attempt, onNotice, request } from '../host.ts';

type Area = 'skills' | 'memory' | 'proposals';

/** An area's list, read again whenever any panel or agent changes it. */
export function useList<Name extends Area>(area: Name): ChatResult<`${Name}/list`> | undefined {
  const answer = useSignal<ChatResult<`${Name}/list`> | undefined>(undefined);
  useEffect(() => {
    const load = async (): Promise<void> => {
      answer.value = await attempt(() => request(`${area}/list`, {}));
    };
    void load();
    return onNotice(`${area}/changed`, load);
  }, [area, answer]);
  return answer.value;
}
