import { type Json, type JsonObject, pointerKeys, valueAt } from '../../json';
import { addSize } from '../declarative/size';
import { combined, type Result, valuesOf } from './results';
import type { Slots } from './slots';

/** What a list of steps can see, and where in the run it stands. */
export interface Scope {
  inputs: Json;
  steps: Map<string, Result>;
  executions: Map<string, Result>;
  loop?: { item: Json; index: number };
  /** The size of `steps` as JSON, without repeats. */
  bytes: number;
  /** Starts the execution id of each step here, as in `loop[2]/fan.branch[0]/`. */
  prefix: string;
  /** The slots of the nearest parallel step, one of which this branch holds. */
  branchSlots?: Slots;
  /** Aborts when another branch has failed. */
  withdraw?: AbortSignal;
  compensating?: boolean;
}

export const rootScope = (inputs: Json): Scope => ({
  inputs,
  steps: new Map(),
  executions: new Map(),
  bytes: 0,
  prefix: '',
});

/** The private copy that a branch or an iteration works in. */
export function fork(scope: Scope, segment: string, changes: Partial<Scope>): Scope {
  const copies = { steps: new Map(scope.steps), executions: new Map(scope.executions) };
  return { ...scope, ...copies, prefix: `${scope.prefix}${segment}/`, ...changes };
}

export function record(scope: Scope, id: string, result: Result): void {
  scope.bytes = addSize(scope.bytes, { [id]: result.brief }, 'The output');
  scope.steps.set(id, result);
}

export const iterationResult = (scope: Scope): JsonObject => ({
  inputs: scope.inputs,
  steps: valuesOf(scope.steps),
  ...scope.loop,
});

export const branchResult = (scope: Scope): JsonObject => ({
  ...iterationResult(scope),
  executions: valuesOf(scope.executions),
});

export function lookup(scope: Scope, pointer: string): Json | undefined {
  const [root, id] = pointerKeys(pointer);
  if (root !== 'steps' && root !== 'executions') return valueAt({ inputs: scope.inputs, ...scope.loop }, pointer);
  if (id === undefined) return combined(scope[root]).value;
  const result = scope[root].get(id);
  return result && valueAt({ [root]: { [id]: result.value } }, pointer);
}
