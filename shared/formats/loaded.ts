import { Failure, type FailureRecord } from '../failure';
import { issuesWithFiles } from '../file-fields';
import type { Json } from '../json';
import { LIMITS } from '../limits';
import { combineNeeds, type Needs } from '../needs';
import { describeIssues, type SchemaIssue } from '../schema';
import { withinLimits } from '../within-limits';
import type { Description, Driver, Snapshot } from './format';
import { closureOf } from './snapshot';

/** A snapshot that is ready to be driven. */
export interface LoadedProgram {
  snapshot: Snapshot;
  driver: Driver;
  definition: unknown;
  description: Description;
}

export interface Programs {
  load(snapshot: Snapshot): Promise<LoadedProgram>;
}

/** The program and all that it can call. */
export const loadClosure = (programs: Programs, snapshot: Snapshot): Promise<LoadedProgram[]> =>
  Promise.all(closureOf(snapshot).map(programs.load));

/** Its own and its dependencies'. */
export async function needsOf(programs: Programs, snapshot: Snapshot): Promise<Needs> {
  return combineNeeds((await loadClosure(programs, snapshot)).map(({ description }) => description));
}

/** The input as the program will get it. Throws when the program refuses it. */
export const admitInput = (program: LoadedProgram, given: Json): Json =>
  checkInput(program, adaptInput(program, given));

/** Its first half, which may move a value to another field. */
export function adaptInput({ driver, definition }: LoadedProgram, given: Json): Json {
  // Checked first too, since adapting may walk the value.
  const bounded = withinLimits(given, 'The input');
  return driver.adaptInput ? withinLimits(driver.adaptInput(bounded, definition), 'The input') : bounded;
}

export function checkInput({ description }: LoadedProgram, input: Json): Json {
  const issues = issuesWithFiles(description.inputSchema, input);
  if (issues.length > 0) throw inputRefusal(description, issues);
  return input;
}

export const inputRefusal = ({ name }: Pick<Description, 'name'>, issues: SchemaIssue[]): Failure =>
  new Failure('invalid_input', `"${name}" refuses this input. ${describeIssues(issues)}`, { data: issues });

/** The child that a program was pinned with. */
export function dependencyOf(caller: Snapshot, reference: string): Snapshot {
  const holder = closureOf(caller).find(({ dependencies }) => dependencies.has(reference));
  const found = holder?.dependencies.get(reference);
  if (!found) throw new Failure('unknown_program', `"${reference}" is not among the dependencies of "${caller.name}".`);
  return found;
}

export const nestedTooDeep = (reference: string): Failure =>
  new Failure('too_deep', `Calling "${reference}" would pass the limit of ${LIMITS.childDepth} nested runs.`);

/** A child's failure as its parent gets it. */
export const childFailure = (program: string, runId: string, error: FailureRecord): FailureRecord => ({
  ...error,
  code: 'child_failed',
  message: `${program}: ${error.message}`,
  data: { runId, code: error.code },
});
