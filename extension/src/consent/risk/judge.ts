import type { StepFacts } from '../step.ts';
import { type Risk, type RiskWords, WORD_RISKS } from './kinds.ts';

/** Why a step needs approval at the level `act`. Empty for an ordinary step. */
export function risksOf(step: StepFacts, words: RiskWords): Risk[] {
  const risks: Risk[] = [];
  const pressed = step.action === 'click' ? step.control : step.triggers;
  const name = pressed?.name.toLowerCase().split(/\s+/) ?? [];
  risks.push(...WORD_RISKS.filter((kind) => [kind, ...(words.added[kind] ?? [])].some((word) => name.includes(word))));
  if (step.action === 'type' && step.control?.secret) risks.push('secret');
  if (step.action === 'upload') risks.push('upload');
  if (step.acceptsDialog) risks.push('dialog');
  if (step.action === 'script') risks.push('script');
  if (step.control?.terminal && (step.submit || step.key === 'Enter')) risks.push('terminal');
  if (step.action === 'read_body') risks.push('private_data');
  return risks;
}
