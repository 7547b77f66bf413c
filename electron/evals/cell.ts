// Takes one cell as far as it can go: its trial, and then its checks.
import { existsSync } from 'node:fs';
import { addUsage, NO_USAGE } from '#shared/agents/usage';
import type { CellAddress } from '#shared/contract/evals';
import type { Run } from '#shared/contract/runs';
import { digestOf } from '#shared/digest';
import type { FailureRecord } from '#shared/failure';
import type { Programs } from '#shared/formats/loaded';
import { asText, type Json, parseJson, stringifyJson } from '#shared/json';
import { runOptionsOf } from '#shared/run-options';
import { giveToRun } from '../files/holds';
import type { Foundation } from '../foundation';
import type { Models } from '../models';
import type { Runs } from '../runs';
import { noFolder } from '../runs/no-folder';
import { deleteTrees } from '../runs/store/deleting';
import { lastProgressAt } from '../runs/store/progress';
import { readTerms } from '../runs/store/runs';
import { holdJson, readJson } from '../store/content';
import { loadSnapshot } from '../store/snapshots';
import type { Tools } from '../tools';
import { changeCell, readCase, readCasePast, readCell, type StoredCell, type TrialResult } from './cell-store';
import { check } from './checks';
import { judge } from './judge';
import { withPaidRequests } from './pasts';
import { previewOf } from './preview';
import { charge, holderOf, isOverBudget, readColumns, readEval, type StoredColumn } from './store';

export type CellDeps = Foundation & { runs: Runs; models: Models; programs: Programs; tools: Tools };

const CANCELLED: FailureRecord = { code: 'cancelled', message: 'Its trial was cancelled.' };

/** The cell stays open when `signal` or the budget stops it. */
export async function advanceCell(deps: CellDeps, at: CellAddress, signal: AbortSignal): Promise<void> {
  const { db, runs } = deps;
  if (!readCell(db, at).result) {
    const id = await takeUp(deps, at, signal);
    const run = await settle(runs, id, signal);
    // One that was interrupted with an error, as when its program cannot be loaded, would only be so again.
    if (run.finishedAt === undefined && !run.error) return;
    storeResult(deps, at, run);
  }
  await makeChecks(deps, at, signal);
}

async function settle(runs: Runs, id: string, signal: AbortSignal): Promise<Run> {
  const over = new AbortController();
  const stopped = new Promise<void>((resolve) => {
    if (signal.aborted) resolve();
    signal.addEventListener('abort', () => resolve(), { signal: over.signal });
  });
  await Promise.race([runs.settled(id), stopped.then(() => runs.interrupt(id))]).finally(() => over.abort());
  return runs.show({ id });
}

/** Gives the id of a trial that is under way, or has ended. */
async function takeUp(deps: CellDeps, at: CellAddress, signal: AbortSignal): Promise<string> {
  const { db, runs } = deps;
  const cell = readCell(db, at);
  const earlier = cell.runId === undefined ? undefined : await runs.show({ id: cell.runId });
  if (!earlier) return startTrial(deps, at, signal);
  const { id, finishedAt, status } = earlier;
  const isRetried = cell.takenUpAt === undefined;
  if (status === 'completed' || (status === 'failed' && !isRetried)) return id;
  if (finishedAt === undefined && !isRetried && existsSync(earlier.workdir)) {
    changeCell(db, at, restartClock(deps, cell));
    return (await runs.resume({ id })).id;
  }
  // It is to be tried again, or its copy of the folder has gone, as temporary files do when a machine restarts.
  await runs.interrupt(id);
  return startTrial(deps, at, signal);
}

/** The time for which an eval lay still is not its cells'. */
function restartClock({ db }: CellDeps, { runId, takenUpAt, workedMs }: StoredCell): Partial<StoredCell> {
  const worked = runId && takenUpAt ? Math.max(lastProgressAt(db, runId) - takenUpAt, 0) : 0;
  return { takenUpAt: Date.now(), workedMs: workedMs + worked };
}

/** It takes the place of the cell's earlier trial, if any, and gets the replies for which that has paid. */
async function startTrial(deps: CellDeps, at: CellAddress, signal: AbortSignal): Promise<string> {
  const { db, runs, programs } = deps;
  const { request } = readEval(db, at.id);
  const cell = readCell(db, at);
  const { heading, snapshotId, needs } = readColumns(db, at.id)[at.column] as StoredColumn;
  const { snapshot, description } = await programs.load(loadSnapshot(db, snapshotId));
  const { model, program: name } = heading;
  const { workdir = noFolder(deps.home), files = [] } = readCase(db, at.id, at.case);
  const past = readCasePast(db, at.id, at.case);
  const { id } = await runs.startWith(
    {
      program: { name },
      input: readJson(db, cell.input ?? 'null'),
      workdir,
      allow: request.allow,
      ...runOptionsOf(request),
      // The models that the program names are never asked, so they need not be connected.
      ...(model && { useDefaultModel: true }),
    },
    {
      trial: true,
      cell: { ...at, model },
      pinned: { snapshot, description, ...needs },
      past: cell.runId === undefined ? past : withPaidRequests(db, cell.runId, past),
      build: { signal },
      onInsert(runId) {
        signal.throwIfAborted();
        giveToRun(db, runId, files);
        changeCell(db, at, { ...restartClock(deps, cell), runId });
        if (cell.runId) deleteTrees(db, [cell.runId]);
      },
    },
  );
  return id;
}

/** Each copy of the folder has a path of its own, which must not make outputs differ. The original's stands for it. */
function outputOf({ db }: CellDeps, { id, workdir, output = null }: Run): Json {
  const { original = workdir } = readTerms(db, id).trial ?? {};
  if (original === workdir) return output;
  const inJson = (path: string): string => stringifyJson(path).slice(1, -1);
  return parseJson(stringifyJson(output).replaceAll(inJson(workdir), () => inJson(original)));
}

function storeResult(deps: CellDeps, at: CellAddress, run: Run): void {
  const { db } = deps;
  const { status, error = CANCELLED, finishedAt = Date.now() } = run;
  const output = outputOf(deps, run);
  db.transaction(() => {
    const { workedMs, takenUpAt = finishedAt } = readCell(db, at);
    // An earlier trial of the cell may have paid for some of its requests.
    const { costUsd, knownCostUsd } = addUsage(run.usage ?? NO_USAGE, run.reused?.saved);
    const spent: TrialResult = { costUsd, knownCostUsd, durationMs: workedMs + finishedAt - takenUpAt };
    if (status !== 'completed') return changeCell(db, at, { status: 'error', result: { ...spent, error } });
    const result = { ...spent, preview: previewOf(output), outputDigest: digestOf(output) };
    changeCell(db, at, { result, output: holdJson(db, holderOf(at.id), output) });
  });
}

/** A judge's finding is stored at once, so that it is paid for only once. */
async function makeChecks(deps: CellDeps, at: CellAddress, signal: AbortSignal): Promise<void> {
  const { db, models, tools } = deps;
  const { output: packed, findings } = readCell(db, at);
  if (packed === undefined) return;
  const output = readJson(db, packed);
  const { input, checks } = readCase(db, at.id, at.case);
  for (const each of checks.slice(findings.length)) {
    if (each.kind !== 'judge') {
      findings.push(check(each, output));
      continue;
    }
    const stored = readEval(db, at.id);
    if (signal.aborted || isOverBudget(stored)) return;
    const matter = { criterion: asText(each.expected), input, output };
    const finding = await judge(models, matter, {
      model: stored.request.judge,
      signal,
      onUsage: (usage) => charge(db, at.id, usage),
    });
    findings.push(tools.redact(finding));
    changeCell(db, at, { findings });
  }
  changeCell(db, at, { findings, status: findings.every(({ passed }) => passed) ? 'passed' : 'failed' });
}
