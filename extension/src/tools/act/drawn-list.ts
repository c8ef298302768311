import { ToolError } from '../../../../protocol/errors.ts';
import type { Step } from '../../../../protocol/generated/types.ts';
import type { DrawnList } from '../../page/act/drawn-list.ts';
import { quote } from '../output/untrusted.ts';
import { unlessFrameFails } from '../read/frames.ts';
import type { Located } from './locate.ts';
import type { Run } from './run.ts';
import { lookUntil, settle } from './settle.ts';

/** A list that the page draws itself is used as a person would, and `take` judges each step like any other. */
export async function chooseByClicks(
  run: Run,
  { text = '', values }: Step,
  { ref, page }: Located,
  take: (step: Step) => Promise<void>,
): Promise<void> {
  const names = values ?? [text];
  const { frameId } = page;
  const read = async (): Promise<DrawnList | undefined> =>
    (await unlessFrameFails(page.ask('drawnList', { ref, names }))) ?? undefined;
  /** Resolves with the list once the step has had the effect that `shows` looks for, or has had its time. */
  const after = async (step: Step, shows: (list: DrawnList) => unknown): Promise<DrawnList | undefined> => {
    await take(step);
    await settle(run);
    return lookUntil(run, read, (now) => !now || Boolean(shows(now)));
  };
  let list = await read();
  const wasOpen = list?.open;
  const close = async (): Promise<void> => {
    if (list?.open === true && !wasOpen) await take({ action: 'press', key: 'Escape', frameId });
  };
  const doubts: string[] = [];
  for (const [index, name] of names.entries()) {
    const choiceIn = (now?: DrawnList): DrawnList['choices'][number] | undefined => now?.choices[index];
    const isThere = (now?: DrawnList): boolean => Boolean(choiceIn(now)?.ref) || choiceIn(now)?.state === 'chosen';
    if (!list?.open) list = await after({ action: 'click', ref }, (now) => now.open && (now.offered || isThere(now)));
    const { offered } = list ?? {};
    const searched = list?.searches === true && !isThere(list);
    if (searched) list = await after({ action: 'type', ref, text: name }, (now) => choiceIn(now)?.ref);
    const choice = choiceIn(list);
    // What was typed to search is no choice.
    if (choice?.state === 'chosen' && !searched) continue;
    if (!choice?.ref) {
      await close();
      const cause = `${list?.label ?? ref} shows no option ${quote(name)}.${offered ? ` It shows ${offered}.` : ''}`;
      throw new ToolError('TARGET_NOT_FOUND', cause, 'Name one in full, or open the list and scroll it.', 'partial');
    }
    list = await after({ action: 'click', ref: choice.ref }, (now) => choiceIn(now)?.state === 'chosen');
    if (choiceIn(list)?.state === 'refused') {
      const cause = `The option ${quote(name)} was clicked, and is not chosen.`;
      throw new ToolError('NOT_APPLIED', cause, 'Read the page, or try trusted: true.', 'partial');
    }
    if (list && choiceIn(list)?.state !== 'chosen') doubts.push(quote(name));
  }
  for (const other of list?.others ?? []) {
    if (list?.others.includes(other))
      list = await after({ action: 'click', ref: other }, (now) => !now.others.includes(other));
  }
  await close();
  if (doubts.length > 0) run.remarks.add(`Clicked, unverified: ${ref} does not show ${doubts.join(', ')} as chosen.`);
}
