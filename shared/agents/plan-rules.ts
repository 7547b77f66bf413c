import { Failure } from '../failure';
import { asText, type Json, type JsonObject, type JsonSchema, parseJson, stringifyJson } from '../json';
import { isNumeric, isWhole, type Numeric } from '../numbers';
import { describeIssues, schemaIssues } from '../schema';

type Scalar = string | Numeric | boolean;

/** What a value may be. All that is given must hold. */
export type Bound = { values?: Scalar[]; min?: Numeric; max?: Numeric; integer?: boolean; description?: string };

export type Bounds = Record<string, Bound>;

export type Relation =
  /** Each term is a parameter's name or a number. */
  | { sum: (string | Numeric)[]; at_most: string | Numeric }
  /** For what a model supports: when the plan has these values, it must also keep to these bounds. */
  | { when: Record<string, Scalar>; require: Bounds };

/** Everything that a program declares about its execution parameters. Authors write it, hence the snake_case. */
export type PlanRules = {
  /** What the model chooses: each has `values`, or both `min` and `max`. */
  parameters: Bounds;
  /** A value for every parameter. */
  fallback: JsonObject;
  /** Invariants. They are part of the plan, and the model has no say in them. */
  fixed?: JsonObject;
  relations?: Relation[];
  /** What the user's task demands. */
  constraints?: Bounds;
  /** What the application allows. */
  limits?: Bounds;
};

const closed = (properties: JsonObject, required = Object.keys(properties)): JsonObject => ({
  type: 'object',
  properties,
  required,
  additionalProperties: false,
});

const BOUND = closed(
  {
    values: { type: 'array', items: { type: ['string', 'number', 'boolean'] } },
    min: { type: 'number' },
    max: { type: 'number' },
    integer: { type: 'boolean' },
    description: { type: 'string' },
  },
  [],
);
const BOUNDS = { type: 'object', additionalProperties: BOUND };
const TERM = { type: ['string', 'number'] };
const RELATION = {
  if: { required: ['when'] },
  // biome-ignore lint/suspicious/noThenProperty: it is JSON Schema's keyword.
  then: closed({ when: { type: 'object' }, require: BOUNDS }),
  else: closed({ sum: { type: 'array', items: TERM }, at_most: TERM }),
};
const RULES = closed(
  {
    parameters: BOUNDS,
    fallback: { type: 'object' },
    fixed: { type: 'object' },
    relations: { type: 'array', items: RELATION },
    constraints: BOUNDS,
    limits: BOUNDS,
  },
  ['parameters', 'fallback'],
);

const own = <Value>(record: Record<string, Value> = {}, name: string): Value | undefined =>
  Object.hasOwn(record, name) ? record[name] : undefined;

const mapBounds = <Result>(bounds: Bounds, map: (bound: Bound, name: string) => Result): Record<string, Result> =>
  Object.fromEntries(Object.entries(bounds).map(([name, bound]) => [name, map(bound, name)]));

const larger = (a: Numeric, b: Numeric): Numeric => (a > b ? a : b);
const smaller = (a: Numeric, b: Numeric): Numeric => (a < b ? a : b);
const rounded = (value: Numeric, round: (fraction: number) => number): Numeric =>
  typeof value === 'bigint' ? value : round(value);

function admits({ values, min, max, integer }: Bound, value: Json | undefined): boolean {
  if (values && !values.some((allowed) => allowed === value)) return false;
  if (min === undefined && max === undefined && !integer) return value !== undefined;
  if (!isNumeric(value) || (integer && !isWhole(value))) return false;
  return value >= (min ?? -Infinity) && value <= (max ?? Infinity);
}

/** What is left of each parameter under the user's constraints and the application's limits. */
export function narrowed({ parameters, constraints, limits }: PlanRules): Bounds {
  return mapBounds(parameters, (declared, name) => {
    const bounds = [declared, own(constraints, name) ?? {}, own(limits, name) ?? {}];
    const { description } = declared;
    const values = bounds.find((bound) => bound.values)?.values;
    if (values) return { description, values: values.filter((value) => bounds.every((bound) => admits(bound, value))) };
    const integer = bounds.some((bound) => bound.integer);
    const min = bounds.map((bound) => bound.min ?? -Infinity).reduce(larger);
    const max = bounds.map((bound) => bound.max ?? Infinity).reduce(smaller);
    return integer
      ? { description, integer, min: rounded(min, Math.ceil), max: rounded(max, Math.floor) }
      : { description, min, max };
  });
}

export function planSchema(allowed: Bounds): JsonSchema {
  return closed(
    mapBounds(allowed, ({ values, min = 0, max = 0, integer, description }): JsonObject => {
      const [type, ...otherTypes] = new Set(values?.map((value) => (isNumeric(value) ? 'number' : typeof value)));
      const range = values
        ? { ...(otherTypes.length === 0 && { type }), enum: values }
        : { type: integer ? 'integer' : 'number', minimum: min, maximum: max };
      return { ...(description && { description }), ...range } as JsonObject;
    }),
  );
}

/** The fallback, with each value that is no longer allowed moved to the nearest that is. */
export function narrowedFallback(rules: PlanRules): JsonObject {
  return mapBounds(narrowed(rules), ({ values, min = -Infinity, max = Infinity, integer }, name) => {
    const wanted = own(rules.fallback, name) ?? null;
    const amount = isNumeric(wanted) ? wanted : Number(wanted);
    if (!values) return smaller(larger(integer ? rounded(amount, Math.floor) : amount, min), max);
    const declared = own(rules.parameters, name)?.values ?? [];
    const rank = (value: Json): number => (isNumeric(value) ? Number(value) : declared.indexOf(value as Scalar));
    const distance = (value: Scalar): number => (value === wanted ? -1 : Math.abs(rank(value) - rank(wanted)));
    return values.toSorted((a, b) => distance(a) - distance(b))[0] ?? null;
  });
}

function outOfBounds(bounds: Bounds, plan: JsonObject): string[] {
  return Object.entries(bounds)
    .filter(([name, bound]) => !admits(bound, own(plan, name)))
    .map(([name, bound]) => `${name} is ${stringifyJson(own(plan, name))}, outside ${asText(bound)}.`);
}

/** The relations that a plan, fixed values included, breaks. */
export function brokenRelations({ relations = [] }: PlanRules, plan: JsonObject): string[] {
  const amount = (term: string | Numeric): number => Number(isNumeric(term) ? term : own(plan, term));
  return relations.flatMap((relation) => {
    if ('when' in relation) {
      const applies = Object.entries(relation.when).every(([name, value]) => own(plan, name) === value);
      return applies ? outOfBounds(relation.require, plan) : [];
    }
    const total = relation.sum.map(amount).reduce((sum, term) => sum + term, 0);
    return total <= amount(relation.at_most)
      ? []
      : [`${relation.sum.join(' + ')} must be at most ${relation.at_most}.`];
  });
}

function namesIn(relation: Relation): string[] {
  if ('when' in relation) return Object.keys({ ...relation.when, ...relation.require });
  return [...relation.sum, relation.at_most].filter((term) => typeof term === 'string');
}

function authorMistakes(rules: PlanRules): string[] {
  const { parameters, fallback, fixed = {}, relations = [], constraints, limits } = rules;
  const used = [...Object.keys({ ...constraints, ...limits }), ...relations.flatMap(namesIn)];
  const declared = Object.entries(parameters);
  const mistakes = [
    ...used
      .filter((name) => !Object.hasOwn({ ...parameters, ...fixed }, name))
      .map((name) => `${name} is not declared.`),
    ...declared.filter(([name]) => Object.hasOwn(fixed, name)).map(([name]) => `${name} is both chosen and fixed.`),
    ...declared
      .filter(([, { values, min, max }]) => !values?.length && (min === undefined || max === undefined))
      .map(([name]) => `${name} needs values, or both min and max.`),
  ];
  if (mistakes.length > 0) return mistakes;
  const issues = schemaIssues(planSchema(parameters), fallback);
  const faults = issues.length > 0 ? [describeIssues(issues)] : brokenRelations(rules, { ...fallback, ...fixed });
  return faults.map((fault) => `In the fallback, ${fault}`);
}

function conflicts(rules: PlanRules): string[] {
  const { fixed = {}, constraints = {}, limits = {} } = rules;
  const onFixed = (bounds: Bounds): Bounds =>
    Object.fromEntries(Object.entries(bounds).filter(([name]) => Object.hasOwn(fixed, name)));
  return [
    ...[constraints, limits].flatMap((bounds) => outOfBounds(onFixed(bounds), fixed)),
    ...Object.entries(narrowed(rules))
      .filter(([, { values, min = 0, max = 0 }]) => values?.length === 0 || min > max)
      .map(([name]) => `No value of ${name} is left.`),
  ];
}

/** Throws when the rules are malformed, or when no plan at all could keep them. */
export function checkRules(rules: PlanRules): void {
  const issues = schemaIssues(RULES, parseJson(stringifyJson(rules)));
  const mistakes = issues.length > 0 ? [describeIssues(issues)] : authorMistakes(rules);
  if (mistakes.length > 0) throw new Failure('invalid_rules', `The planning rules are wrong. ${mistakes.join(' ')}`);
  const found = conflicts(rules);
  if (found.length > 0) throw noValidPlan(found);
}

export function noValidPlan(reasons: string[]): Failure {
  return new Failure('no_valid_plan', `No plan keeps to the task's constraints and the limits. ${reasons.join(' ')}`);
}
