import { kindOf } from '../../../../protocol/agents.ts';
import type { Question } from '../../consent/cards.ts';
import { hideSecretsIn } from '../../saved/echoes.ts';
import type { Decision } from '../state/card-desk.ts';
import type { WorkerState } from '../state/state.ts';
import type { Job } from './job.ts';
import { denied, outsideSchedule } from './refusals.ts';

/** The one way in which every kind of card waits. Throws unless the user approves. */
export function askUser(
  state: WorkerState,
  job: Job,
  question: Question,
  onDecision?: (decision: Decision) => void,
): Promise<Decision> {
  if (kindOf(job.agent.id) === 'run') throw outsideSchedule('step');
  const decided = state.desk.ask(job.agent, hideSecretsIn(question), job.signal, onDecision);
  return job.waitForUser(decided.then((decision) => (decision.approved ? decision : Promise.reject(denied(decision)))));
}
