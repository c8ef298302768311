import { useSignal } from '@preact/signals';
import { useEffect } from 'preact/hooks';
import type { ChromeTabId } from '../../../consent/state.ts';
import { problem } from '../../shared/worker.ts';
import { showChat } from '../route.ts';
import { onAddition, takeAdditions } from '../stash.ts';
import type { Draft } from './draft.ts';

/** Attaches what the context menu has left for the tab. */
export function useAdditions(tab: ChromeTabId, draft: Draft): void {
  useEffect(() => {
    const take = async (): Promise<void> => {
      for (const addition of await takeAdditions(tab)) {
        showChat();
        if ('upload' in addition) draft.attach(addition.upload);
        else problem.value = addition.failure;
      }
    };
    void take();
    return onAddition(tab, take);
  }, [tab, draft]);
}

/** Attaches the files that are dropped or pasted anywhere in the panel. Returns whether some are held over it. */
export function useFileIntake(draft: Draft): boolean {
  const isOver = useSignal(false);
  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    const take = (event: Event, files: FileList | undefined): void => {
      isOver.value = false;
      if (!files?.length) return;
      event.preventDefault();
      void draft.attachFiles(files);
    };
    const hover = (event: DragEvent): void => {
      isOver.value = event.dataTransfer?.types.includes('Files') ?? false;
      if (isOver.value) event.preventDefault();
    };
    const paste = (event: ClipboardEvent): void => {
      // Office programs put a picture of the copied text beside the text itself.
      const { types = [], files } = event.clipboardData ?? {};
      if (!(types.includes('text/plain') && types.includes('text/html'))) take(event, files);
    };
    addEventListener('dragover', hover, { signal });
    addEventListener('dragleave', (event) => (isOver.value &&= event.relatedTarget !== null), { signal });
    addEventListener('drop', (event) => take(event, event.dataTransfer?.files), { signal });
    addEventListener('paste', paste, { signal });
    return () => listening.abort();
  }, [draft]);
  return isOver.value;
}
