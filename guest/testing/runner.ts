// The entry point of a guest that runs tests. shared/formats/typescript/test-file.ts is the other side.
import { printDiffOrStringify } from '@vitest/utils/diff';
import { EPOCH } from '#shared/formats/scripted/surroundings';
import type { RunnerCalls, RunnerResult } from '#shared/formats/typescript/test-messages';
import type { Json } from '#shared/json';
import { callHost, describeError, Failure, framesOf, setTime, takeUnhandled } from '../core';
import { answerCallsInTests } from './host';
import { type Body, type Case, collected, type Suite } from './suite';
import { beginTrial, type Trial } from './trial';
import { takeHasRun } from './watch';

export { watch } from './watch';

/** How often one test may wait for answers or for a timer. */
const MOST_WAITS = 5_000;

answerCallsInTests();

const tell = <Name extends keyof RunnerCalls>(name: Name, args: RunnerCalls[Name]): Promise<Json> =>
  callHost(name, args);

/** Gives the answers that are ready, or else lets time pass until the next timer. False when there is neither. */
function moveOn({ answers, timers }: Trial): boolean {
  const ready = answers.splice(0);
  for (const give of ready) give();
  if (ready.length > 0) return true;
  const [timer] = [...timers].sort((a, b) => a.due - b.due);
  if (!timer) return false;
  timers.delete(timer);
  setTime(timer.due);
  timer.fire();
  return true;
}

/** Runs a test's function or a hook until it ends, has a problem, or can be seen never to end. */
async function attempt(trial: Trial, body: Body): Promise<void> {
  const { problems, unfinished, answers } = trial;
  const known = problems.size;
  let hasEnded = false;
  function end(): void {
    hasEnded = true;
    if (problems.size === known) for (const complaint of unfinished) problems.add(complaint);
  }
  new Promise((resolve) => resolve(body())).then(end, (error) => problems.add(error));

  for (let waits = 0; ; waits++) {
    await tell('idle', { time: Date.now() });
    // Work that the test has left behind may still make a check that fails.
    if (problems.size > known || (hasEnded && answers.length === 0)) break;
    if (waits === MOST_WAITS) problems.add(neverEnds(waitedTooOften(trial)));
    else if (!moveOn(trial)) problems.add(neverEnds('it waits for a promise that nothing is left to resolve'));
  }
  const rejections = takeUnhandled();
  if (problems.size === known) for (const reason of rejections) problems.add(reason);
  // Whatever is still under way must not go on into the next test.
  if (problems.size > known) trial.timers.clear();
  answers.length = 0;
  unfinished.clear();
}

const neverEnds = (why: string): Failure => new Failure('invalid_test', `The test does not end: ${why}.`);

function waitedTooOften({ lastCall }: Trial): string {
  const hint = lastCall ? `. Its last call was ${lastCall}. A replacement repeats its last answer for ever` : '';
  return `it has waited for calls or timers ${MOST_WAITS} times${hint}`;
}

/** For a test that has ended with no problem. */
function doubtAbout({ checks, timers, judgeChecks }: Trial): Error | undefined {
  if (checks > 0 || timers.size === 0) return judgeChecks?.();
  return new Failure('invalid_test', 'The test ended before its timer fired, and checked nothing. Await the timer.');
}

/** Vitest takes a place with no `process` for a terminal. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: this is how a colour is written.
const COLOURS = /\x1b\[\d+m/g;

/** A test is bundled apart from the program, so each has its own copy of a file that both import. */
function twinClassHint(message: string, actual: unknown): string | undefined {
  const [, name] = /(?<!not )to be (?:an )?instance of (\S+)$/.exec(message) ?? [];
  if (name === undefined || Object(actual).constructor?.name !== name) return undefined;
  return `The test has its own copy of ${name}. Export it from the program's file, and import it from there.`;
}

function explain(problem: unknown): string {
  const isOurs = problem instanceof Failure && ['invalid_test', 'not_replaced'].includes(problem.code);
  const isCheck = problem instanceof Error && (problem.name === 'AssertionError' || 'expected' in problem);
  if (!isOurs && !isCheck) {
    const { message, trace } = describeError(problem);
    return trace ?? message;
  }
  const { message, actual, expected, showDiff } = problem as Error & Record<string, unknown>;
  const hasBoth = showDiff ?? (actual !== undefined && expected !== undefined);
  const difference = hasBoth ? printDiffOrStringify(actual, expected) : undefined;
  const said = [message, twinClassHint(String(message), actual), difference]
    .filter(Boolean)
    .join('\n\n')
    .replace(COLOURS, '')
    .trimEnd();
  return `${said}${said.includes('\n\n') ? '\n' : ''}\n${framesOf(problem)}`.trimEnd();
}

/** The suites around a test, from the outermost. */
type Path = Suite[];

const nameOf = (path: Path, name: string): string => [...path.slice(1).map((suite) => suite.name), name].join(' › ');

/** `bodies` stop at the first problem, and `cleanUps` all run. Gives the problems, in words. */
async function runTrial(name: string, bodies: Body[], cleanUps: Body[] = []): Promise<string[]> {
  await tell('started', { name });
  const trial = beginTrial();
  setTime(EPOCH);
  for (const body of bodies) if (trial.problems.size === 0) await attempt(trial, body);
  const doubt = trial.problems.size === 0 && doubtAbout(trial);
  if (doubt) trial.problems.add(doubt);
  for (const cleanUp of cleanUps) await attempt(trial, cleanUp);
  return [...new Set([...trial.problems].map(explain))];
}

async function runCase(path: Path, { name: title, body }: Case): Promise<void> {
  const name = nameOf(path, title);
  const before = path.flatMap(({ hooks }) => hooks.beforeEach);
  const after = path.flatMap(({ hooks }) => hooks.afterEach).reverse();
  const problems = await runTrial(name, [...before, body], after);
  await tell('ended', { name, status: problems.length > 0 ? 'failed' : 'passed', problems });
}

/** Such a hook is listed only when it fails. Gives whether it passed. */
async function runHooks(path: Path, hook: 'beforeAll' | 'afterAll', bodies: Body[]): Promise<boolean> {
  const name = nameOf(path, hook);
  const problems = bodies.length > 0 ? await runTrial(name, bodies) : [];
  if (problems.length > 0) await tell('ended', { name, status: 'failed', problems });
  return problems.length === 0;
}

const hasOnly = (member: Suite | Case): boolean =>
  member.mode === 'only' || ('members' in member && member.members.some(hasOnly));

async function runSuite(outer: Path, suite: Suite, isSkipped: boolean): Promise<void> {
  const path = [...outer, suite];
  const isReady = !isSkipped && (await runHooks(path, 'beforeAll', suite.hooks.beforeAll));
  const isNarrowed = suite.members.some(hasOnly);
  for (const member of suite.members) {
    const skips = !isReady || member.mode === 'skip' || (isNarrowed && !hasOnly(member));
    if ('members' in member) await runSuite(path, member, skips);
    else if (skips) await tell('ended', { name: nameOf(path, member.name), status: 'skipped', problems: [] });
    else await runCase(path, member);
  }
  if (!isSkipped) await runHooks(path, 'afterAll', suite.hooks.afterAll.toReversed());
}

export async function runTests(): Promise<RunnerResult> {
  const root = collected();
  // A call while the file was loading is no test of the program.
  takeHasRun();
  await runSuite([], root, false);
  return { ranProgram: takeHasRun(), hasOnly: hasOnly(root) };
}
