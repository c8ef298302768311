import type { StepFacts } from '../../step.ts';
import { risksOf } from '../judge.ts';
import type { LabelledSet } from './steps.ts';

export interface Score {
  risky: number;
  ordinary: number;
  missed: string[];
  needless: string[];
}

function asks(step: StepFacts): boolean {
  return risksOf(step, { added: {}, ignored: [] }).length > 0;
}

function describe({ action, key, control }: StepFacts): string {
  return [action, key, control?.role, `"${control?.name}"`, control?.dialog, control?.hints].filter(Boolean).join(' ');
}

export function score(...sets: LabelledSet[]): Score {
  const groups = sets.flatMap((set) => Object.values(set));
  const risky = groups.flatMap((group) => group.risky);
  const ordinary = groups.flatMap((group) => group.ordinary);
  return {
    risky: risky.length,
    ordinary: ordinary.length,
    missed: risky.filter((step) => !asks(step)).map(describe),
    needless: ordinary.filter(asks).map(describe),
  };
}
