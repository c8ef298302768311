import type { CallResult, Content } from '../../../../protocol/generated/types.ts';
import { type Instance, type OutgoingCall, toResult } from './instance.ts';

/** A reply that takes longer than this is checked with a ping. */
const SLOW_MS = 250;

export const NOTHING_SHARED = 'No tab is shared with you.';
export const HOW_TO_SHARE =
  'Ask the user to press Share Current Tab in the Tabduct popup, or call request_access or open_tab.';

export interface Answer<T> {
  instance: Instance;
  /** Left out when the browser does not answer. */
  value?: T;
}

/** Asks every browser. One that is slow is waited for; one whose worker does not answer is not. */
export function askAll<T>(instances: Instance[], ask: (instance: Instance) => Promise<T>): Promise<Answer<T>[]> {
  return Promise.all(
    instances.map((instance) => {
      if (instance.unresponsive) return { instance };
      let timer: NodeJS.Timeout;
      return new Promise<Answer<T>>((resolve) => {
        const giveUp = (): void => resolve({ instance });
        timer = setTimeout(async () => (await instance.answers()) || giveUp(), SLOW_MS);
        ask(instance).then((value) => resolve({ instance, value }), giveUp);
      }).finally(() => clearTimeout(timer));
    }),
  );
}

export const didNotAnswer = (instance: Instance): string => `Browser ${instance.title} did not answer.`;

/** The route `all`: joins the contents, and reads none of them. */
export async function callAll(instances: Instance[], call: OutgoingCall): Promise<CallResult> {
  const callOne = (instance: Instance): Promise<CallResult> => instance.call(call).catch(toResult);
  // With one browser there is no other to delay, so it gets the whole deadline.
  const [only] = instances;
  const answers =
    only && instances.length === 1
      ? [{ instance: only, value: await callOne(only) }]
      : await askAll(instances, callOne);

  const content = answers.flatMap(({ instance, value }): Content[] => {
    if (!value) return [{ type: 'text', text: didNotAnswer(instance) }];
    return value.content;
  });
  if (content.length === 0) return { content: [{ type: 'text', text: `${NOTHING_SHARED} ${HOW_TO_SHARE}` }] };
  const spoken = answers.flatMap(({ value }) => (value?.content.length ? [value] : []));
  const failed = spoken.length > 0 && spoken.every(({ isError }) => isError);
  return { content, ...(failed && { isError: true }), ...(spoken.length === 1 && { tabId: spoken[0]?.tabId }) };
}
