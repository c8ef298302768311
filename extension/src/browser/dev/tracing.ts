import type { Protocol } from 'devtools-protocol';
import { onDebuggerDetach, onDebuggerEvent } from '../debugger/events.ts';
import type { DebugSession } from '../debugger/session.ts';
import type { TraceEvent } from './trace-filter.ts';

const CATEGORIES = ['devtools.timeline', 'disabled-by-default-devtools.timeline', 'blink.user_timing', 'loading'];
const BUFFER_KB = 50_000;

const running = new Map<number, Tracing>();

/** One performance trace of a tab, as Chrome gives it, and the documents that the tab held meanwhile. */
export class Tracing {
  readonly events: TraceEvent[] = [];
  readonly documents: Protocol.Page.Frame[] = [];
  /** Resolves with whether the buffer held it all, or with nothing when the debugger left. */
  readonly completion = Promise.withResolvers<boolean | undefined>();

  constructor(readonly session: DebugSession) {}

  async start(): Promise<void> {
    running.set(this.session.chromeId, this);
    const note = ({ frame, childFrames = [] }: Protocol.Page.FrameTree): void => {
      this.documents.push(frame);
      childFrames.forEach(note);
    };
    note((await this.session.send('Page.getFrameTree')).frameTree);
    const traceConfig = { includedCategories: CATEGORIES, excludedCategories: ['*'], traceBufferSizeInKb: BUFFER_KB };
    await this.session.send('Tracing.start', { traceConfig });
  }

  async stop(): Promise<boolean | undefined> {
    try {
      await this.session.send('Tracing.end');
      return await this.completion.promise;
    } finally {
      if (running.get(this.session.chromeId) === this) running.delete(this.session.chromeId);
    }
  }
}

onDebuggerEvent('Page.frameNavigated', ({ frame }, { chromeId }) => running.get(chromeId)?.documents.push(frame));
onDebuggerEvent('Tracing.dataCollected', ({ value }, { chromeId }) => {
  for (const event of value) running.get(chromeId)?.events.push(event);
});
onDebuggerEvent('Tracing.tracingComplete', ({ dataLossOccurred }, { chromeId }) =>
  running.get(chromeId)?.completion.resolve(!dataLossOccurred),
);
onDebuggerDetach((chromeId) => {
  running.get(chromeId)?.completion.resolve(undefined);
  running.delete(chromeId);
});
