import { ToolError } from '../../../../protocol/errors.ts';
import { type DocumentPort, documentGone } from '../../browser/document-port.ts';
import { allFrames, type BrowserFrame, connectDocument, restrictedPage, topFrame } from '../../browser/documents.ts';
import { recallTopFrame } from '../../browser/tab-memory.ts';
import { mayReadFrame } from '../../consent/filter.ts';
import type { PageReply } from '../../page/messages.ts';
import { withEchoesKnown } from '../facets/dev/echoes.ts';
import type { AskOptions, Frame, Page } from '../handles.ts';
import { refusalFor } from './refusals.ts';
import type { Visit } from './visit.ts';

const TOP = 'top';
const PAGE_TIMEOUT_MS = 18_000;
/** After this long without an answer it is worth asking why. */
const SILENCE_MS = 400;
/** A page that redirects in a loop never holds still long enough. */
const MAX_CONNECT_ATTEMPTS = 5;

export interface PageHooks {
  prepare(): Promise<void>;
  explainSilence(): Promise<void>;
}

interface Located {
  id: string;
  frame: BrowserFrame;
  /** The frame's address and those of its ancestors, top first. */
  chain: string[];
}

/** The documents of one visit's tab. Each is checked when it is handed out, and before and after each request. */
export class Pages {
  private readonly handedOut = new WeakMap<Page, { port: DocumentPort; located: Located }>();
  private prepared?: Promise<void>;
  private top?: Page;
  private listed?: Located[];

  constructor(
    private readonly visit: Visit,
    private readonly hooks: PageHooks,
  ) {}

  async frames(): Promise<Frame[]> {
    const all = await this.locateAll();
    const byDocument = new Map(all.map((located) => [located.frame.documentId, located]));
    return all.flatMap((located): Frame[] => {
      const parent = byDocument.get(located.frame.parentDocumentId ?? '');
      if (parent && !this.isReadable(parent.chain)) return [];
      return [
        {
          id: located.id,
          parentId: parent?.id,
          documentId: located.frame.documentId,
          url: this.isReadable(located.chain) ? located.frame.url : undefined,
        },
      ];
    });
  }

  async page(frameId: string = TOP): Promise<Page> {
    if (frameId === TOP) return this.topPage();
    const byId = (located: Located): boolean => located.id === frameId;
    const located = this.listed?.find(byId) ?? (await this.locateAll()).find(byId);
    if (located && this.isReadable(located.chain)) return this.connect(located);
    throw new ToolError(
      'FRAME_NOT_FOUND',
      'That frame is gone, or cannot be read.',
      'Call list_frames.',
      'not_started',
    );
  }

  async pageOf(ref: string): Promise<Page> {
    return this.page(/^(f\d+)e\d+$/.exec(ref)?.[1]).catch((error: unknown) => {
      if (!(error instanceof ToolError) || !['FRAME_NOT_FOUND', 'NAVIGATED'].includes(error.code)) throw error;
      throw new ToolError(
        'STALE_REF',
        `The frame of ${ref} is gone.`,
        'Take a new outline and use its refs.',
        'not_started',
      );
    });
  }

  /** The caller's types decide which methods it may name. */
  async ask<Result>(page: Page, method: string, params: unknown, options: AskOptions = {}): Promise<Result> {
    const reply = await withEchoesKnown(page, method, options, () => this.request(page, method, params, options));
    if (reply.error) throw new ToolError(reply.error.code, reply.error.message, reply.error.next, reply.error.outcome);
    return reply.result as Result;
  }

  private async request(page: Page, method: string, params: unknown, options: AskOptions): Promise<PageReply> {
    const { port, located } = this.handedOut.get(page) ?? {};
    if (!port || !located) throw new Error('The gate did not hand out this page.');
    const { job, state } = this.visit;
    const isTop = located.id === TOP;
    const timeoutMs = Math.min(options.timeoutMs ?? PAGE_TIMEOUT_MS, job.timeLeft());
    this.assertReadable(located);
    const request = {
      method,
      params,
      deadline: Date.now() + timeoutMs,
      refPrefix: isTop ? '' : located.id,
      firstRef: isTop ? state.names.nextRef : 1,
    };
    const reply = await this.patiently(timeoutMs, (signal) => port.request(request, signal), options.signal);
    if (isTop) state.names.usedRefsBelow(reply.nextRef);
    this.assertReadable(located);
    return reply;
  }

  /** After a wait for the user the tab may have frozen again. */
  forgetPreparation(): void {
    this.prepared = undefined;
  }

  private async topPage(): Promise<Page> {
    await this.prepare();
    if (this.top && !this.top.gone.aborted) return this.top;
    for (let attempt = 1; ; attempt++) {
      const frame = await (attempt === 1 ? recallTopFrame : topFrame)(this.visit.chromeId);
      try {
        if (!frame || !this.isReadable([frame.url])) {
          const { tab } = await this.visit.check();
          throw frame || /^(?:https?|file):/.test(tab.url) ? documentGone() : restrictedPage();
        }
        this.top = await this.connect({ id: TOP, frame, chain: [frame.url] });
        return this.top;
      } catch (error) {
        if (attempt === MAX_CONNECT_ATTEMPTS || !(error instanceof ToolError && error.code === 'NAVIGATED'))
          throw error;
      }
    }
  }

  private async prepare(): Promise<void> {
    if (this.visit.last.access.state !== 'open') await this.visit.check();
    this.prepared ??= this.hooks.prepare();
    await this.prepared;
  }

  private async locateAll(): Promise<Located[]> {
    let frames = await allFrames(this.visit.chromeId);
    if (frames[0] && !this.isReadable([frames[0].url])) {
      await this.visit.check();
      frames = await allFrames(this.visit.chromeId);
    }
    const ids = this.visit.state.names.nameFrames(
      this.visit.chromeId,
      frames.slice(1).map((frame) => frame.documentId),
    );
    const chains = new Map<string | undefined, string[]>();
    this.listed = frames.map((frame) => {
      const chain = [...(chains.get(frame.parentDocumentId) ?? []), frame.url];
      chains.set(frame.documentId, chain);
      return { id: ids.get(frame.documentId) ?? TOP, frame, chain };
    });
    return this.listed;
  }

  private async connect({ id, frame, chain }: Located): Promise<Page> {
    await this.prepare();
    const port = await this.patiently(PAGE_TIMEOUT_MS, () => connectDocument(this.visit.chromeId, frame.documentId));
    // An about:blank document belongs to whoever wrote it, and only the document knows who that is.
    const { origin } = port;
    const isWritten = frame.url.startsWith('about:') && origin.startsWith('http');
    const located = { id, frame, chain: isWritten ? [...chain.slice(0, -1), origin] : chain };
    this.assertReadable(located);
    const page: Page = {
      frameId: id,
      url: frame.url,
      documentId: frame.documentId,
      gone: port.gone,
      ask: (method, params, options) => this.ask(page, method, params, options),
    };
    this.handedOut.set(page, { port, located });
    return page;
  }

  private isReadable([top = '', ...inner]: string[]): boolean {
    const { filter } = this.visit.state.consent.current.settings;
    return this.visit.accessAt(top).state === 'open' && inner.every((url) => mayReadFrame(filter, top, url));
  }

  private assertReadable({ chain }: Located): void {
    if (this.isReadable(chain)) return;
    const access = this.visit.accessAt(chain[0] ?? '');
    if (access.state !== 'open') throw refusalFor(access);
    throw new ToolError('FRAME_NOT_FOUND', 'That frame cannot be read.', 'Call list_frames.');
  }

  /** Waits for a page, and stops with the cause when the job ends, the silence is explained or the time is up. */
  private async patiently<T>(
    timeoutMs: number,
    work: (signal: AbortSignal) => Promise<T>,
    extra?: AbortSignal,
  ): Promise<T> {
    const { job } = this.visit;
    const stop = new AbortController();
    const stopped = Promise.withResolvers<never>();
    const fail = (reason: unknown): void => {
      stop.abort(reason);
      stopped.reject(reason);
    };
    const sources = extra ? [job.signal, extra] : [job.signal];
    const relay = (): void => fail(sources.find((source) => source.aborted)?.reason);
    for (const source of sources) source.throwIfAborted();
    for (const source of sources) source.addEventListener('abort', relay);
    const timeout = setTimeout(() => fail(pageSilent(timeoutMs)), timeoutMs);
    const silence = setInterval(() => this.hooks.explainSilence().catch(fail), SILENCE_MS);
    try {
      return await Promise.race([work(stop.signal), stopped.promise]);
    } finally {
      clearTimeout(timeout);
      clearInterval(silence);
      for (const source of sources) source.removeEventListener('abort', relay);
    }
  }
}

function pageSilent(timeoutMs: number): ToolError {
  const cause = `The page did not answer within ${Math.round(timeoutMs / 1000)} s.`;
  return new ToolError('TIMEOUT', cause, 'It may be busy or hung. Read it again later, or reload it.');
}
