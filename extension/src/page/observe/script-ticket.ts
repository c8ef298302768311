import type { PageCall } from '../messages.ts';

const holds = new Map<string, PromiseWithResolvers<void>>();

function holdOf(ticket: string): PromiseWithResolvers<void> {
  const hold = holds.get(ticket) ?? Promise.withResolvers<void>();
  holds.set(ticket, hold);
  return hold;
}

/**
 * Lets one script start in this document, until the call's deadline or its cancellation. The script asks by DOM events,
 * which are synchronous, so nothing comes between the answer and its start.
 */
export function holdTicket({ ticket, program }: { ticket: string; program?: string }, call: PageCall): Promise<void> {
  const used = new AbortController();
  const signal = AbortSignal.any([used.signal, call.signal]);
  const hand = (): unknown => dispatchEvent(new CustomEvent(`${ticket}:program`, { detail: program }));
  const admit = (event: Event): void => {
    if (Date.now() < call.deadline) event.preventDefault();
    used.abort();
  };
  holdOf(ticket).resolve();
  addEventListener(`${ticket}:fetch`, hand, { signal });
  // By this DevTools finds the document among the tab's frames.
  addEventListener(`${ticket}:here`, (event) => event.preventDefault(), { signal });
  addEventListener(ticket, admit, { signal });
  return new Promise((resolve) => {
    signal.onabort = (): void => {
      holds.delete(ticket);
      resolve();
    };
  });
}

/** `holdTicket` answers only at its end, so this tells when it has begun. */
export function ticketHeld({ ticket }: { ticket: string }): Promise<void> {
  return holdOf(ticket).promise;
}
