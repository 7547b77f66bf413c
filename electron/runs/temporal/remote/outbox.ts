import { stringifyJson } from '#shared/json';
import type { Database } from '../../../store/database';
import { loadSnapshot } from '../../../store/snapshots';
import type { RunRecord } from '../../core/records';
import { grantsOf } from '../../store/grants';
import { keptCalls, marksFrom } from '../../store/pasts';
import { childrenOf, readValues, type StoredRun, unfinishedUnder } from '../../store/runs';
import { undeliveredSignals } from '../../store/signals';
import { allSteps, openSteps, piecesOfSteps } from '../../store/steps';
import { packSnapshot, sizeOf } from '../packing';
import { type Entry, INLINE, type Mail, protocolOf, type WorkflowInput } from '../protocol';

/** Without what concerns this data folder alone, such as where it keeps its certificates. */
function recordOf(run: StoredRun): RunRecord {
  const { id, ancestors, program, format, digest, revision, snapshotId, status } = run;
  const { createdAt, startedAt, finishedAt, cancelling, cancelTurn, usage } = run;
  return {
    id,
    ancestors,
    program,
    format,
    digest,
    revision,
    snapshotId,
    status,
    createdAt,
    startedAt,
    finishedAt,
    cancelling,
    cancelTurn,
    usage,
  };
}

/** The run and all its descendants, parents first. */
export const treeOf = (db: Database, run: StoredRun): StoredRun[] => [
  run,
  ...childrenOf(db, run).flatMap((child) => treeOf(db, child)),
];

/** The workflow's arguments. A rerun, or a run that is handed over, brings the journal that it already has. */
export function inputFor(db: Database, root: StoredRun, heard: number): [WorkflowInput, Uint8Array] {
  const [snapshot, bytes] = packSnapshot(loadSnapshot(db, root.snapshotId));
  const runs = treeOf(db, root);
  const steps = runs.flatMap(({ id }) => allSteps(db, id));
  const { terms } = readValues(db, root.id);
  const past = terms.past && keptCalls(db, root.id);
  const pieces = piecesOfSteps(db, [...steps, ...(past ?? [])]);
  const entries: Entry[] = [
    ...runs.map((run): Entry => ({ kind: 'start', revision: 0, run: recordOf(run), values: readValues(db, run.id) })),
    ...[...pieces].map(([digest, text]): Entry => ({ kind: 'piece', revision: 0, digest, text })),
    ...marksFrom(db, root.id, 0).map((mark): Entry => ({ kind: 'mark', revision: 0, mark })),
    ...steps.map((step): Entry => ({ kind: 'step', revision: 0, step })),
  ];
  const grants = grantsOf(db, root.id, terms.standing);
  const empty = { signals: [], signalsSeen: [], codeReplies: {}, heard };
  return [{ protocol: protocolOf({ past }), rootId: root.id, snapshot, entries, past, grants, ...empty }, bytes];
}

export function fitsInOneStart(db: Database, root: StoredRun): boolean {
  const [input, bytes] = inputFor(db, root, 0);
  return root.remote?.server.blobs !== undefined || sizeOf(input) + bytes.length <= INLINE.startBytes;
}

/**
 * Replies to a remote run are checked and stored just as those to a local one. This is what lies stored and has yet
 * to take effect. Call `sent` once the server has it all.
 */
export function mailFor(db: Database, root: StoredRun): { mail: Mail[]; sent(): void } {
  const runs = unfinishedUnder(db, root);
  const signals = undeliveredSignals(db, root.id);
  const mail: Mail[] = [
    ...runs
      .flatMap(({ id }) => openSteps(db, id))
      .flatMap(({ runId, number, wait, reply }): Mail[] =>
        reply ? [{ kind: 'reply', runId, number, wait: stringifyJson(wait), reply }] : [],
      ),
    ...signals.map(({ runId, signal }): Mail => ({ kind: 'signal', runId, signal })),
    {
      kind: 'standing',
      grants: grantsOf(db, root.id, readValues(db, root.id).terms.standing),
      cancelling: runs.filter(({ cancelling }) => cancelling).map(({ id }) => id),
      arrivals: root.arrivals,
    },
  ];
  return {
    mail,
    sent() {
      for (const signal of signals) signal.markDelivered();
    },
  };
}
