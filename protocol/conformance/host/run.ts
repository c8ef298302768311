import { background, byClause, type CheckResult, isSelected, judge } from '../check.ts';
import { LaunchFailed } from './browser.ts';
import { callChecks } from './checks/calls.ts';
import { capabilityChecks, controlChecks } from './checks/capabilities.ts';
import { endpointChecks } from './checks/endpoint.ts';
import { hubChecks } from './checks/hub.ts';
import { sessionChecks } from './checks/session.ts';
import { wireChecks } from './checks/wire.ts';
import { Stage, type StageOptions } from './stage.ts';

const hostChecks = [...wireChecks, ...sessionChecks, ...endpointChecks, ...callChecks, ...capabilityChecks];

export const PROFILES = {
  host: hostChecks.toSorted(byClause),
  hub: [...hostChecks, ...hubChecks, ...controlChecks].toSorted(byClause),
};

export interface RunOptions extends StageOptions {
  profile: keyof typeof PROFILES;
  /** Sections or clauses. Default: all. */
  only?: string[];
  /** Ends the run, after the check under way has been cleared up. */
  signal?: AbortSignal;
}

/** Runs each check against a fresh launch of the host. Throws LaunchFailed if the command cannot be run. */
export async function* checkHost(options: RunOptions): AsyncGenerator<CheckResult> {
  const { profile, only = [], signal } = options;
  const aborted = background(
    new Promise((_, reject) => signal?.addEventListener('abort', () => reject(signal.reason))),
  );
  for (const check of PROFILES[profile].filter(({ clause }) => isSelected(clause, only))) {
    const stage = await Stage.create(options);
    const running = Promise.race([stage.violation, aborted, check.run(stage)]);
    const error = await running.catch((error: unknown) => error);
    const [result, cleanUp] = [await judge(check, running), await judge(check, stage.close())];
    signal?.throwIfAborted();
    if (error instanceof LaunchFailed) throw error;
    const faults = [result, cleanUp].flatMap(({ status, detail }) => (status === 'fail' ? [detail] : []));
    if (faults.length > 0 && stage.stderr) faults.push(`The host's stderr ends: ${stage.stderr.trim()}`);
    yield faults.length > 0 ? { ...result, status: 'fail', detail: faults.join('\n') } : result;
  }
}
