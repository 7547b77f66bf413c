import { open } from 'node:fs/promises';
import { dirname } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { type CaseCheck, EVAL_LIMITS, type EvalRequest } from '#shared/contract/evals';
import { causeOf, Failure } from '#shared/failure';
import { filesIn } from '#shared/files';
import type { Json } from '#shared/json';
import { encodeText } from '#shared/text';
import { withinLimits } from '#shared/within-limits';
import { typedPath } from '../../base/paths';
import { isStored } from '../../files/holds';
import { relativeTo } from '../../files/paths';
import { rootIdOf } from '../../runs/core/records';
import { readRun, readValues } from '../../runs/store/runs';
import type { Database } from '../../store/database';
import { outsideOf } from '../pasts';
import type { GivenCase } from './case';
import { checksOf, isProblem } from './checks';
import { readCases } from './file';

/** Each with its own checks, and then the request's. */
export async function gatherCases(db: Database, request: EvalRequest): Promise<GivenCase[]> {
  const cases = await casesFrom(db, request);
  const { checks = [] } = request;
  const wantsBaseline = checks.some(({ kind, expected }) => kind === 'exact' && expected === undefined);
  if (wantsBaseline && cases.every(({ baseline }) => baseline === undefined))
    throw new Failure('invalid_cases', 'No case comes from a completed run, so there is no earlier output to match.');
  return cases.map((each) => ({ ...each, checks: [...each.checks, ...checks.flatMap((check) => added(check, each))] }));
}

function added({ kind, expected }: Partial<CaseCheck> & Pick<CaseCheck, 'kind'>, { baseline }: GivenCase): CaseCheck[] {
  if (kind === 'exact' && expected === undefined) return baseline === undefined ? [] : [{ kind, expected: baseline }];
  return checksOf(kind, withinLimits(expected, 'A check'), [kind]).map((found) => {
    if (isProblem(found)) throw new Failure('invalid_cases', found.message);
    return found;
  });
}

async function casesFrom(db: Database, { cases: source, workdir }: EvalRequest): Promise<GivenCase[]> {
  if ('runs' in source) {
    const ids = [...new Set(source.runs)];
    if (ids.length <= EVAL_LIMITS.cases) return ids.map((id) => caseOfRun(db, id));
    throw new Failure('invalid_cases', `An eval takes at most ${EVAL_LIMITS.cases.toLocaleString('en')} runs.`);
  }
  if ('path' in source) {
    const path = typedPath(source.path);
    const locate = relativeTo(dirname(path));
    return readCases(source.path, await readStart(path)).map((each) => ({ ...each, locate }));
  }
  const locate = workdir === undefined ? undefined : relativeTo(typedPath(workdir));
  return readCases(source.name, encodeText(source.text)).map((each) => ({ ...each, locate }));
}

/** One byte past the limit is enough to refuse it. */
async function readStart(path: string): Promise<Uint8Array> {
  try {
    return await buffer((await open(path)).createReadStream({ end: EVAL_LIMITS.casesFileBytes }));
  } catch (error) {
    throw new Failure('invalid_cases', `Cannot read ${path}: ${causeOf(error)}.`);
  }
}

function caseOfRun(db: Database, runId: string): GivenCase {
  const run = readRun(db, runId);
  const { status, finishedAt } = run;
  if (finishedAt === undefined)
    throw new Failure('not_finished', `Run ${runId} is ${status}. It can be a case once it has ended.`);
  const { input, output = null, terms } = readValues(db, runId);
  const past = outsideOf(db, runId);
  return {
    ...{ name: `run ${runId.slice(0, 16)}`, place: `Run ${runId}`, runId, input, checks: [] },
    baseline: status === 'completed' ? output : undefined,
    workdir: terms.trial?.original ?? terms.workdir,
    past,
    // What only looks like a file must not reach another run's.
    files: filesIn(past as Json).filter((file) => isStored(db, file, rootIdOf(run))),
  };
}
