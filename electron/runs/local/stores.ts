// The core's storage ports, on SQLite.
import { pieceReader, pieceSaver } from '../../store/content';
import type { Database } from '../../store/database';
import type { JournalStore, RunStore } from '../core/ports';
import { type RunRecord, rootIdOf } from '../core/records';
import { grantsOf } from '../store/grants';
import { addArtifacts, changeRun, charge, insertRun, readRun, readValues, requestCancel } from '../store/runs';
import { findSignal } from '../store/signals';
import { findStep, insertStep, readStep, recordedCalls, STEP_ROWS, storeReply, updateStep } from '../store/steps';
import type { Writer } from './writer';

export function runStore(db: Database): RunStore {
  return {
    run: (id) => readRun(db, id),
    values: (id) => readValues(db, id),
    insertRun: (run) => insertRun(db, run),
    requestCancel: (id) => requestCancel(db, id),
    reply: (runId, number) => findStep(db, runId, number, 'reply')?.reply,
    storeReply: (runId, number, reply) => storeReply(db, runId, number, reply),
    findSignal: (runIds, filter) => findSignal(db, runIds, filter),
    grants: (rootId, digest) => grantsOf(db, rootId, digest),
  };
}

/** A step is encoded at once and written later, so a driver that goes on to change a value cannot alter it. */
export function journalStore(db: Database, writer: Writer, run: RunRecord): JournalStore {
  const savePiece = pieceSaver(db, rootIdOf(run));

  return {
    recorded: () => recordedCalls(db, run.id),
    step: (number) => readStep(db, run.id, number),
    result: (number) => readStep(db, run.id, number, 'output, error'),
    readPiece: pieceReader(db),
    savePiece: (digest, text) => writer.defer(() => savePiece(digest, text)),
    addStep(step) {
      const row = STEP_ROWS.encode(step);
      writer.defer(() => insertStep(db, row));
    },
    changeStep(number, change) {
      const row = STEP_ROWS.encode(change);
      writer.defer(() => updateStep(db, run.id, number, row));
    },
    account({ usage, artifacts }) {
      if (usage) writer.defer(() => charge(db, run, usage));
      if (artifacts) writer.defer(() => addArtifacts(db, run, artifacts));
    },
    recordCancel: (cancelTurn) => writer.defer(() => changeRun(db, run.id, { cancelTurn })),
    durable: writer.durable,
    atomically: writer.atomically,
  };
}
