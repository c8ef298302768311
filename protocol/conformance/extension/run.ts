import { byClause, type Check, type CheckResult, judge } from '../check.ts';
import { callChecks } from './call-checks.ts';
import { consentChecks } from './consent-checks.ts';
import { linkChecks } from './link-checks.ts';
import type { ExtensionStage } from './stage.ts';

export const EXTENSION_CHECKS = [...linkChecks, ...consentChecks, ...callChecks].sort(byClause);

/** Runs one check on a new connection, with nothing shared. The stage must have been started. */
export function checkExtension(stage: ExtensionStage, check: Check<ExtensionStage>): Promise<CheckResult> {
  const violation = new Promise((_, reject) => (stage.onViolation = reject));
  const run = async (): Promise<void> => {
    await stage.subject.reset();
    await stage.reconnect();
    await check.run(stage);
  };
  return judge(check, Promise.race([violation, run()]));
}
