import { DIALOG_NOTICE, type DialogAnswer, type DialogReport } from './action/channel.ts';
import { each, tell } from './natives.ts';
import type { Patches } from './patches.ts';

/** Answers dialogs in the user's place. */
export interface Answerer {
  answer: DialogAnswer;
  hear(dialog: DialogReport): void;
}

let answerer: Answerer | undefined;

export function answerDialogs(next: Answerer | undefined): void {
  answerer = next;
}

/**
 * A dialog is answered while a step acts, also through a reference that the page saved. Otherwise it opens, after a
 * notice: without the debugger, Chrome tells no extension of it.
 */
export function hookDialogs(patches: Patches): void {
  each(['alert', 'confirm', 'prompt', 'print'] as const, (type) => {
    const wrapper = (open: () => unknown, args: unknown[]): unknown => {
      if (answerer) return answered(answerer, type, args[0], args[1]);
      if (type === 'print') return open();
      tell(DIALOG_NOTICE, { type, message: typeof args[0] === 'string' ? args[0] : '' });
      try {
        return open();
      } finally {
        tell(DIALOG_NOTICE, {});
      }
    };
    patches.wrap(() => window, type, wrapper, true);
  });
}

function answered({ answer, hear }: Answerer, dialog: string, message: unknown = '', preset?: unknown): unknown {
  hear({ dialog, message: dialog === 'print' ? '' : `${message}`, accepted: answer.accept });
  if (dialog === 'prompt') return answer.accept ? (answer.text ?? `${preset ?? ''}`) : null;
  return dialog === 'confirm' ? answer.accept : undefined;
}
