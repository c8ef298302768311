import { messageOf } from '../../../../../protocol/wire/errors.ts';
import { Problem } from '../../state/problem.ts';
import { readAtMost } from './found.ts';

const TIMEOUT_MS = 20_000;

export class Refused extends Problem {
  constructor(
    host: string,
    readonly status: number,
  ) {
    const isLimit = status === 403 || status === 429;
    const fix = isLimit ? 'Try again later, or' : 'Check the address. If it needs a login,';
    super(`${host} answered ${status}.`, `${fix} download it and give its folder.`);
  }
}

export async function download(url: string, limit: number): Promise<Buffer> {
  const { host } = new URL(url);
  try {
    const { ok, status, body } = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS) });
    if (ok && body) return await readAtMost(body, limit);
    await body?.cancel();
    throw new Refused(host, status);
  } catch (error) {
    if (error instanceof Problem) throw error;
    const cause = messageOf((error instanceof Error && error.cause) || error);
    throw new Problem(`${host} could not be read (${cause}).`, 'Check the address and your connection.');
  }
}
