import { ToolError } from '../../../../protocol/errors.ts';
import type { Step } from '../../../../protocol/generated/types.ts';
import type { Dialog, Finished } from '../../page/act/types.ts';
import { quote, untrusted } from '../output/untrusted.ts';
import { unlessFrameFails } from '../read/frames.ts';
import { shortUrl } from '../read/heading.ts';
import { outlineOf } from '../read/snapshot.ts';
import { downloadLines } from './downloads.ts';
import { newFrameOutlines } from './new-frames.ts';
import type { Rest, Run } from './run.ts';
import { settle } from './settle.ts';

const MAX_CHANGES = 2000;
const MAX_OUTLINE = 3000;
/** After these the page can still be asked what the earlier steps changed. */
const PAGE_IS_WELL =
  /^(STALE_REF|TARGET_NOT_FOUND|AMBIGUOUS_TARGET|NOT_VISIBLE|DISABLED|COVERED|WRONG_TARGET|NOT_APPLIED|INVALID_ARGUMENT|NOT_ALLOWED|TIMEOUT|FILE_FAILED|TOO_LARGE|SITE_BLOCKED)$/;
const FINISH_TIMEOUT_MS = 5000;

type Effects = Pick<Finished, 'loading' | 'selected' | 'lost'> & { lines: string[] };

export async function report(run: Run, last?: Step): Promise<string> {
  const steps = condense(run.done.map(({ label, note }) => (note ? `${label} (${note})` : label))).join(', ');
  const head = `Done${run.usedRealInput ? ' with trusted input' : ''}: ${steps}.`;
  if (run.options.settle === false) return [head, ...(await eventLines(run))].join('\n');
  const settled = run.permit ? await settle(run) : 'settled';
  const { lines, loading, selected, lost } = await effects(run);
  if (lost && last?.action === 'type') {
    const cause = `${lost} took the text, and then the page emptied it or set it back.`;
    throw new ToolError(
      'NOT_APPLIED',
      [cause, ...lines].join('\n'),
      'Read the page: it may have acted on the text.',
      'partial',
    );
  }
  const rest: Rest = settled === 'settled' && loading ? 'still-changing' : settled;
  if (loading) lines.unshift('The page shows that it is still loading.');
  if (selected) lines.unshift(`Selected: ${quote(selected, 120)} (untrusted page text)`);
  else if (selected === '' && last?.action === 'press' && lines.length === 0) lines.push('The caret moved.');
  if (lines.length === 0 && last && !run.done.at(-1)?.note) lines.push(...noEffect(run, last, rest));
  return [`${head} ${rest}`, ...lines].join('\n');
}

/** Says once what was done several times in a row. */
function condense(steps: string[]): string[] {
  const runs: { step: string; times: number }[] = [];
  for (const step of steps) {
    const last = runs.at(-1);
    if (last?.step === step) last.times++;
    else runs.push({ step, times: 1 });
  }
  return runs.map(({ step, times }) => (times > 1 ? `${step} (${times} times)` : step));
}

function noEffect({ tab, requestMark, usedRealInput }: Run, { action }: Step, rest: Rest): string[] {
  if (!/^(click|press|hover|drag)$/.test(action)) return [];
  // The comparison of outlines sees neither order nor position, which are what a drag changes.
  if (action === 'drag') return ['No line changed, but things may have moved. Look before you drag again.'];
  const { started } = tab.requests.since(requestMark);
  if (started > 0)
    return [`No visible effect, but the page sent ${started === 1 ? 'a request' : `${started} requests`}.`];
  if (rest !== 'settled') return ['No visible effect yet.'];
  return [`No visible effect.${usedRealInput ? '' : ' If the page ignores synthetic events, use trusted: true.'}`];
}

/** Adds to a failure what the steps before it changed. */
export async function withProgress(run: Run, error: ToolError, place: string): Promise<ToolError> {
  const touched = run.done.length > 0 || error.outcome === 'partial';
  const silent = error.code === 'TIMEOUT' && error.message.includes('did not answer');
  const mayAsk = PAGE_IS_WELL.test(error.code) && !silent && (touched || run.pages.size > 0);
  const lines = mayAsk
    ? await effects(run, touched).then(
        (found) => found.lines,
        () => [],
      )
    : run.dialogs.map(dialogLine);
  return new ToolError(
    error.code,
    [place + error.message, ...(touched ? lines : [])].join('\n'),
    error.next,
    error.outcome,
  );
}

async function effects(run: Run, wanted: boolean = true): Promise<Effects> {
  const older = [...run.pages].filter((page) => !run.newcomers.has(page));
  const replaced = run.replaced || older.some(({ gone }) => gone.aborted);
  const params = { callId: run.id, maxChars: replaced || !wanted ? 0 : Math.floor(MAX_CHANGES / older.length) };
  const asked = [...(run.silent ? [] : run.pages)].map((page) =>
    unlessFrameFails(page.ask('finish', params, { timeoutMs: FINISH_TIMEOUT_MS })),
  );
  const finished = (await Promise.all(asked)).filter((each) => each !== undefined);
  if (!wanted) return { lines: [], loading: false };
  for (const each of finished) await run.absorb(each);
  const downloads = await downloadLines(run.tab, run.startedAt);
  const lines = [...(await eventLines(run)), ...downloads, ...(await pageLines(run, replaced, finished))];
  const selected = finished.find((each) => each.selected !== undefined)?.selected;
  const lost = finished.find((each) => each.lost)?.lost;
  return { lines, selected, lost, loading: finished.some(({ loading }) => loading) };
}

async function pageLines(run: Run, replaced: boolean, finished: Finished[]): Promise<string[]> {
  const { tab, origin } = run;
  const [{ url }, { pending, error }] = await Promise.all([tab.info(), run.navigation.state()]);
  if (error && error !== 'net::ERR_ABORTED') return [`The next page could not be loaded: ${error}.`];
  const lines = pending ? ['The next page has not arrived yet.'] : [];
  const status = finished.find((each) => each.status >= 400)?.status;
  const arrived = replaced && (!origin || origin.gone.aborted);
  if (arrived) lines.push(`Navigated${status ? `: HTTP ${status}` : ''}.`);
  else if (origin && url !== origin.url) lines.push(`The address is now ${shortUrl(url)}`);
  if (run.silent) return lines;
  if (replaced) {
    const outline = await unlessFrameFails(outlineOf(tab, { maxChars: MAX_OUTLINE }));
    return [...lines, outline ?? 'The page cannot be read.'];
  }
  const changes = finished
    .map((each) => each.changes)
    .filter(Boolean)
    .join('\n');
  return [...lines, ...(changes ? [untrusted(changes)] : []), ...(await newFrameOutlines(run, changes))];
}

async function eventLines(run: Run): Promise<string[]> {
  const popups = (await run.tab.popups()).map(({ tabId, url }) => {
    if (!tabId) return 'A pop-up opened that is not shared with you.';
    return `Pop-up ${tabId} opened${url ? `: ${quote(url)}` : ' on another site, and is paused until the user allows it'}.`;
  });
  return [...run.dialogs.map(dialogLine), ...popups, ...run.remarks];
}

function dialogLine({ kind, message, accepted }: Dialog): string {
  if (kind === 'print') return 'The page tried to open the print dialog, which was skipped.';
  const what =
    kind === 'beforeunload'
      ? 'beforeunload (changes may be unsaved)'
      : `${kind} ${quote(message, 500)} (untrusted page text)`;
  if (kind === 'alert') return `Dialog: ${what}: closed.`;
  return `Dialog: ${what}: ${accepted ? 'accepted.' : 'dismissed. To accept, repeat with dialog: "accept".'}`;
}
