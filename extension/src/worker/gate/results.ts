import { errorResult, type Outcome, ToolError } from '../../../../protocol/errors.ts';
import type { CallResult, Content } from '../../../../protocol/generated/types.ts';
import { hideSecrets } from '../../saved/echoes.ts';
import type { ToolOutput } from '../handles.ts';
import type { Job } from './job.ts';

export function success(output: ToolOutput): CallResult {
  const content: Content[] = typeof output === 'string' ? [{ type: 'text', text: output }] : output;
  return {
    content: content.map((part) =>
      part.type === 'text' ? { ...part, text: hideSecrets(part.text).toWellFormed() } : part,
    ),
  };
}

/** The one place where an error becomes a result, with how far a change had got. */
export function failure(error: ToolError, job: Job, changes: boolean): CallResult {
  const done = job.steps.length > 0 ? `\nSteps done: ${job.steps.join(', ')}.` : '';
  const outcome = changes ? outcomeOf(error, job) : undefined;
  return errorResult({
    code: error.code,
    message: hideSecrets(`${error.message}${done}`).toWellFormed(),
    next: hideSecrets(error.next),
    outcome,
  });
}

function outcomeOf(error: ToolError, job: Job): Outcome {
  const step = job.isStepOpen ? (error.outcome ?? 'unknown') : 'not_started';
  return step === 'not_started' && job.steps.length > 0 ? 'partial' : step;
}

export function pending(token: string): ToolError {
  return new ToolError(
    'APPROVAL_PENDING',
    `The user has been asked, and nothing more runs until you commit. token: ${token}`,
    `Call commit with {"token":"${token}"}. Do not repeat this call.`,
    'not_started',
  );
}
