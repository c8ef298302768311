import { ToolError } from '../../../../protocol/errors.ts';
import type { FileFacts, StepFacts } from '../../consent/step.ts';
import type { Job } from './job.ts';

const ABSOLUTE = /^(?:~|[a-z]:)?[/\\]/i;

const fileFailed = (cause: string): ToolError =>
  new ToolError('FILE_FAILED', cause, 'Give the absolute path of a file of at most 100 MiB.', 'not_started');

/** What is wrong with a file is kept in its facts, and so from the agent, until the step has passed. */
export async function statFile(job: Job, path: string): Promise<FileFacts & { mimeType: string }> {
  if (!job.channel.hasFiles) throw fileFailed('The host does not read files.');
  if (!ABSOLUTE.test(path)) throw fileFailed(`${JSON.stringify(path)} is not an absolute path.`);
  const found = job.channel
    .statFile(path)
    .catch((error: unknown) => ({ path, size: 0, modified: 0, mimeType: '', problem: ToolError.from(error).message }));
  return job.abortable(found);
}

export function requireReadableFiles({ files }: StepFacts): void {
  const problem = files?.find((file) => file.problem)?.problem;
  if (problem) throw fileFailed(problem);
}
