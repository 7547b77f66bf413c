import type { Ability } from '#shared/abilities';
import type { Step } from '#shared/contract/runs';
import { filesIn } from '#shared/files';
import { codeDigest } from '#shared/formats/snapshot';
import type { Json } from '#shared/json';
import { toolDeclaration } from '#shared/tools/declarations';
import { realFolder } from '../base/paths';
import { giveToRun, isStored } from '../files/holds';
import { pieceSaver, readJson } from '../store/content';
import type { Database } from '../store/database';
import { loadSnapshot } from '../store/snapshots';
import { fillProfiles, type Profiles } from './core/profiles';
import { rootIdOf } from './core/records';
import { joinFamily, setSource, sourceOf } from './store/families';
import { addArtifacts, insertRun, readRun, readValues } from './store/runs';
import { insertStep, piecesOfSteps, readStep, STEP_ROWS, type StepSummary, stepSummaries } from './store/steps';
import { toStep } from './views/reading';

/**
 * The results that a new run takes over. A cancel is not taken over, nor what came of it, and a withdrawn call only
 * if it was withdrawn before any result that will now be obtained afresh.
 */
function carriedSteps(db: Database, id: string, fromStep: number): StepSummary[] {
  const { cancelTurn = Infinity } = readRun(db, id);
  readStep(db, id, fromStep);
  const steps = stepSummaries(db, id);
  const firstFresh = steps.reduce(
    (least, { number, turn }) => (number >= fromStep ? Math.min(least, turn ?? Infinity) : least),
    cancelTurn,
  );
  const carried = steps.filter(({ number, turn, status, compensating }) => {
    if (number < 0 || number >= fromStep || turn === undefined) return false;
    return status === 'cancelled' ? turn < firstFresh : !compensating || turn < cancelTurn;
  });
  // These calls may have been made from the run's seed and the time of its start.
  const surroundings = steps.filter(({ number, kind }) => number < 0 && kind === 'now');
  return carried.length > 0 ? [...surroundings, ...carried] : [];
}

/** A write that failed has changed nothing. A command or an MCP tool that failed has still run. */
const mayHaveHappened = ({ status, tool = '' }: Step): boolean =>
  status !== 'failed' || toolDeclaration(tool)?.ability !== 'write';

export function repeatedEffects(db: Database, id: string, fromStep?: number): Step[] {
  const carried = new Set(fromStep === undefined ? [] : carriedSteps(db, id, fromStep).map(({ number }) => number));
  return stepSummaries(db, id)
    .filter(({ number }) => !carried.has(number))
    .flatMap((step) => {
      if (step.childRunId) return repeatedEffects(db, step.childRunId);
      return step.unsafe ? [toStep(db, step)].filter(mayHaveHappened) : [];
    });
}

/** Call in a transaction. Consent lasts for one run, so the new one has only `allow` and standing grants. */
export function insertRerun(
  db: Database,
  id: string,
  { fromStep, allow = [], review, saved }: { fromStep?: number; allow?: Ability[]; review?: boolean; saved: Profiles },
): string {
  const { snapshotId, remote } = readRun(db, id);
  const snapshot = loadSnapshot(db, snapshotId);
  const {
    terms: { past: _past, ...terms },
    input,
    graph,
  } = readValues(db, id);
  const carried = fromStep === undefined ? [] : carriedSteps(db, id, fromStep);
  const own = { workdir: remote ? terms.workdir : realFolder(terms.workdir), allow, standing: codeDigest(snapshot) };
  const rerunId = insertRun(db, {
    snapshot,
    graph,
    input,
    terms: { ...terms, ...own, ...(review && { review }), ...fillProfiles(terms, saved) },
    remote,
  });
  setSource(db, rerunId, sourceOf(db, id));
  if (carried.length > 0) joinFamily(db, rerunId, rootIdOf(readRun(db, id)));
  shareFiles(db, id, input, rerunId);
  copySteps(db, id, carried, rerunId);
  return rerunId;
}

/** The new run gets those in `value` that the old one holds. */
function shareFiles(db: Database, fromId: string, value: Json, runId: string): void {
  const held = filesIn(value).filter((file) => isStored(db, file, rootIdOf(readRun(db, fromId))));
  giveToRun(db, runId, held);
}

/** A copy costs nothing and saves nothing, so it has no usage. */
function copySteps(db: Database, fromId: string, steps: StepSummary[], runId: string): void {
  const run = readRun(db, runId);
  const originals = steps.map(({ number }) => readStep(db, fromId, number));
  const savePiece = pieceSaver(db, runId);
  for (const [digest, text] of piecesOfSteps(db, originals)) savePiece(digest, text);
  let shown = 0;
  for (const { usage: _usage, wait: _wait, reply: _reply, reused: _reused, ...step } of originals) {
    const number = step.number < 0 ? step.number : ++shown;
    const binding = { ...step.binding, carriedFrom: fromId };
    insertStep(db, STEP_ROWS.encode({ ...step, runId, number, attempt: 1, binding }));
    addArtifacts(db, run, step.artifacts);
    shareFiles(db, fromId, [readJson(db, step.output ?? 'null'), step.artifacts ?? []], runId);
  }
}
