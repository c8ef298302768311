import { fromDocument, queryAll, scrollHeight, scrollTop } from './native.ts';
import { isPerceivable } from './sight.ts';
import { flatten } from './text.ts';

/** On a large page, Chrome answers these one by one three times as fast as in a list. */
const BUSY = [
  '[aria-busy=true]',
  'progress:not([value])',
  '[role=progressbar]:not([aria-valuenow])',
  '.skeleton',
  '.spinner',
  '.MuiSkeleton-root',
];

const isShowing = (selector: string): boolean =>
  Iterator.from(queryAll(document, selector)).take(20).some(isPerceivable);

/** What a reader should know about a document before its content. */
export interface PageStatus {
  title: string;
  url: string;
  pdf: boolean;
  /** The document has not finished loading, or shows that it waits for something. */
  loading: boolean;
  scroll: { at: number; range: number };
}

export function pageStatus(): PageStatus {
  const scroller = fromDocument('scrollingElement');
  return {
    title: flatten(fromDocument('title').slice(0, 1000)),
    url: location.href.slice(0, 2000),
    pdf: fromDocument('contentType') === 'application/pdf',
    loading: fromDocument('readyState') !== 'complete' || BUSY.some(isShowing),
    scroll: scroller
      ? { at: Math.round(scrollTop(scroller)), range: Math.max(0, scrollHeight(scroller) - innerHeight) }
      : { at: 0, range: 0 },
  };
}
