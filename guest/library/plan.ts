import { checkArgument, checkOptions } from './arguments';
import { MODEL_OPTIONS, type ModelOptions, modelArgs } from './models';
import { perform } from './perform';
import type { Flat } from './schema';

type Scalar = string | number | boolean;

/** What a value may be: one in a list, or whatever meets all that is given. */
export type Bound =
  | readonly Scalar[]
  | { values?: readonly Scalar[]; min?: number; max?: number; integer?: boolean; description?: string };

type Bounds = Record<string, Bound>;

/** A limit on a sum of parameters and numbers, or bounds that hold whenever the plan has certain values. */
export type Relation =
  { sum: readonly (string | number)[]; atMost: string | number } | { when: Record<string, Scalar>; require: Bounds };

type Chosen<Given> = {
  -readonly [Name in keyof Given]: Given[Name] extends readonly (infer Value)[] | { values: readonly (infer Value)[] }
    ? Value
    : number;
};

export interface PlanOptions<Given = Bounds, Fixed = object> extends ModelOptions {
  /** What the model chooses. Each has a list of values, or both `min` and `max`. */
  parameters: Given;
  /** A value for every parameter, used whole when the model gives no valid plan. */
  fallback: NoInfer<Chosen<Given>>;
  /** Part of the plan, in which the model has no say. */
  fixed?: Fixed;
  relations?: readonly Relation[];
  /** What the user's task demands. */
  constraints?: Bounds;
  /** What the program allows. */
  limits?: Bounds;
  /** What else bears on the choice, such as the size of the input. */
  facts?: string;
}

const spelledOut = (bounds: Bounds = {}): object =>
  Object.fromEntries(
    Object.entries(bounds).map(([name, bound]) => [name, Array.isArray(bound) ? { values: bound } : bound]),
  );

function inHostSpelling(relation: Relation): object {
  if ('when' in relation) return { ...relation, require: spelledOut(relation.require) };
  const { atMost, ...rest } = relation;
  return { ...rest, at_most: atMost };
}

/**
 * Has a model choose how thoroughly to work, so that the user never has to. The plan is valid as a whole: it is the
 * model's or the fallback, never a mix. A resumed run keeps it.
 *
 * @example
 * const { depth, sources } = await planParameters(task, {
 *   parameters: { depth: ['quick', 'thorough'], sources: { min: 1, max: 8, integer: true } },
 *   fallback: { depth: 'quick', sources: 3 },
 * });
 */
export async function planParameters<const Given extends Bounds, const Fixed extends object = object>(
  task: string,
  options: PlanOptions<Given, Fixed>,
): Promise<Flat<Chosen<Given> & Fixed>> {
  checkArgument('planParameters', 'the task', task, 'text');
  const settings = checkOptions('planParameters', options, {
    parameters: 'object',
    fallback: 'object',
    fixed: 'object',
    relations: 'list',
    constraints: 'object',
    limits: 'object',
    facts: 'text',
    ...MODEL_OPTIONS,
  });
  const { parameters, fallback, fixed, relations, constraints, limits, facts, signal } = settings;
  checkArgument('planParameters', 'parameters', parameters, 'object');
  const rules = {
    parameters: spelledOut(parameters),
    fallback,
    fixed,
    relations: relations?.map(inHostSpelling),
    constraints: spelledOut(constraints),
    limits: spelledOut(limits),
  };
  const args = { task, rules, facts, ...modelArgs(settings) };
  return perform({ of: ['planParameters'], given: [task, options], name: 'plan', args, signal });
}
