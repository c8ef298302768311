import { Problem, systemCode } from '../../state/problem.ts';
import type { ChatServices } from '../services.ts';

const TIMEOUT_MS = 15_000;
const FIX = 'Check its address in the schedule.';

/** Chat services such as Slack show `text`, and read these three characters as markup. */
const escapeMarkup = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

/** Schedules live in the extension, which never contacts the network. So their reports are posted from here. */
export function addSchedules({ link }: ChatServices): void {
  link.handle('schedules/post', async ({ url, report }) => {
    const refused = report.refusals > 0 ? ` (refused steps: ${report.refusals})` : '';
    const text = escapeMarkup(`${report.schedule}: ${report.outcome}${refused}\n${report.answer}`.trim());
    const release = link.hold();
    // A webhook's address is its secret, so no message repeats it. A redirect would lead to one that the user did not set.
    const response = await fetch(url, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ ...report, text }),
      redirect: 'manual',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    })
      .catch((error: Error) => {
        throw new Problem(`The webhook could not be reached (${systemCode(error.cause) ?? error.name}).`, FIX);
      })
      .finally(release);
    await response.body?.cancel();
    if (!response.ok) throw new Problem(`The webhook answered with the status ${response.status}.`, FIX);
    return {};
  });
}
