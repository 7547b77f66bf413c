import type { Path } from '../declarative/problems';
import type { ModelChoice } from '../format';
import type { Step, StepOf, Workflow } from './definition';

export type WrittenStep = { step: Step; path: Path };

/** Every step as it is written: containers, both sides of a condition, loop bodies and compensation. */
export function writtenSteps(workflow: Workflow): WrittenStep[] {
  return [...walk(workflow.steps, ['steps']), ...walk(workflow.compensation ?? [], ['compensation'])];
}

function walk(steps: Step[], base: Path): WrittenStep[] {
  return steps.flatMap((step, index) => {
    const path = [...base, index];
    return [{ step, path }, ...innerSteps(step, path)];
  });
}

function innerSteps(step: Step, path: Path): WrittenStep[] {
  switch (step.type) {
    case 'condition':
      return [...walk(step.then, [...path, 'then']), ...walk(step.otherwise, [...path, 'otherwise'])];
    case 'parallel':
      return step.branches.flatMap((branch, index) => walk(branch, [...path, 'branches', index]));
    case 'foreach':
      return walk(step.steps, [...path, 'steps']);
    default:
      return [];
  }
}

export const childReference = ({ workflow, version }: StepOf<'workflow'>): string => `${workflow}@${version}`;

/** A profile written as `provider/model` names a model; any other means the default one. */
export function modelOf({ options }: StepOf<'agent'>): ModelChoice | undefined {
  const [, provider, name] = /^([^/]+)\/(.+)$/.exec(options?.model_profile ?? '') ?? [];
  return name ? { provider, name } : undefined;
}
