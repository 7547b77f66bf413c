import type { FailureRecord } from '#shared/failure';
import type { Json } from '#shared/json';
import type { Ledger } from '../../store/ledger';
import type { RunRow, RunValues } from '../../store/runs';
import { addressOf } from '../../store/signals';
import { snapshotId } from '../../store/snapshots';
import type { StepRow } from '../../store/steps';
import { fromColumn, newId, toColumn } from '../../values';
import type { Entry, Ticket } from '../protocol';

type Unrevised<Each> = Each extends Entry ? Omit<Each, 'revision'> : never;
type Kept = { row: RunRow; values: RunValues; steps: Map<number, StepRow> };

/** What the local engine keeps in SQLite, for one run and its children. Temporal's history makes it durable. */
export interface Book extends Ledger {
  readonly rootId: string;
  readonly revision: number;
  /** The part of the ticket that changes in place. */
  readonly loose: Omit<Ticket, 'entries'>;
  /** Oldest revision first. */
  entries(): Iterable<Entry>;
  unfinished(): RunRow[];
  steps(runId: string): StepRow[];
  writeRun(id: string, change: Partial<RunRow>, ending?: { output?: Json; error?: FailureRecord }): void;
  writeStep(step: StepRow, change?: Partial<StepRow>): void;
}

function keyOf(entry: Unrevised<Entry>): string {
  const { kind, row } = entry;
  return kind === 'step' ? `${row.run_id} ${row.attempt} ${row.key}` : `${kind} ${row.id}`;
}

export function openBook(rootId: string, { entries: carried, ...loose }: Ticket): Book {
  const entries = new Map<string, Entry>();
  const runs = new Map<string, Kept>();
  const going = new Set<string>();
  let revision = 0;

  function kept(id: string): Kept {
    const run = runs.get(id);
    if (!run) throw new Error(`Run ${id} is not part of this workflow.`);
    return run;
  }

  function enter(entry: Entry): void {
    const key = keyOf(entry);
    entries.delete(key);
    entries.set(key, entry);
    revision = entry.revision;
    if (entry.kind === 'step') {
      const { steps } = kept(entry.row.run_id);
      if (entry.formerNumber && steps.get(entry.formerNumber)?.key === entry.row.key) steps.delete(entry.formerNumber);
      steps.set(entry.row.number, entry.row);
      return;
    }
    const { row } = entry;
    if (entry.kind === 'start') runs.set(row.id, { row, values: entry.values, steps: new Map() });
    const run = kept(row.id);
    run.row = row;
    if (entry.kind === 'run') run.values = { ...run.values, output: entry.output, error: entry.error };
    if (row.finished_at === null) going.add(row.id);
    else going.delete(row.id);
  }

  const write = (entry: Unrevised<Entry>): void => enter({ ...entry, revision: revision + 1 });
  for (const entry of carried) enter(entry);

  const book: Book = {
    rootId,
    loose,
    get revision() {
      return revision;
    },
    entries: () => entries.values(),
    unfinished: () => [...going].map(book.run),
    steps: (runId) => [...kept(runId).steps.values()],
    writeRun: (id, change, ending) => write({ kind: 'run', row: { ...book.run(id), ...change }, ...ending }),
    writeStep(step, change = {}) {
      const row = { ...step, ...change };
      write({ kind: 'step', row, formerNumber: row.number === step.number ? undefined : step.number });
    },

    run: (id) => kept(id).row,
    values: (id) => kept(id).values,
    step: (runId, number) => runs.get(runId)?.steps.get(number),
    reply: (runId, number) => fromColumn(book.step(runId, number)?.reply ?? null),
    grants: () => loose.grants,
    storeReply(runId, number, reply) {
      const step = book.step(runId, number);
      if (step?.reply === null) book.writeStep(step, { reply: toColumn(reply) });
    },
    insertRun({ snapshot, graph, input, terms, ancestors = [] }) {
      const row: RunRow = {
        ...book.run(rootId),
        ...{ id: newId(), parent_id: ancestors.at(-1) ?? null, ancestors: JSON.stringify(ancestors) },
        ...{ program: snapshot.name, format: snapshot.format, digest: snapshot.digest },
        ...{ revision: snapshot.revision ?? null, snapshot_id: snapshotId(snapshot) },
        ...{ status: 'queued', created_at: Date.now(), cancelling: 0, cancel_turn: null, usage: null },
      };
      write({ kind: 'start', row, values: { terms, input, graph } });
      return row.id;
    },
    // Its children follow when it stops the calls that wait for them.
    requestCancel(id) {
      if (!going.has(id) || book.run(id).cancelling) return [];
      book.writeRun(id, { cancelling: 1 });
      return [id];
    },
    findSignal(runIds, filter) {
      const { signals } = loose;
      const found = signals.find(
        ({ runId, signal }) => runIds.includes(runId) && addressOf(signal) === addressOf(filter),
      );
      return found && { signal: found.signal, consume: () => void signals.splice(signals.indexOf(found), 1) };
    },
  };
  return book;
}
