import type { FailureRecord } from '#shared/failure';
import type { Json } from '#shared/json';
import type { Mark } from '../../core/ports';
import type { RunRecord, RunValues, StepRecord } from '../../core/records';
import type { Entry, WorkflowInput } from '../protocol';

type Unrevised<Each> = Each extends Entry ? Omit<Each, 'revision'> : never;
type KeptRun = { run: RunRecord; values: RunValues; steps: Map<number, StepRecord> };

/** What the local engine keeps in SQLite, for one run and its children. Temporal's history makes it durable. */
export interface WorkflowState {
  /** Rises with every change to an entry. */
  readonly revision: number;
  /** All that goes along to a fresh history beside the entries. It is changed in place, and is not mirrored. */
  readonly unmirrored: Omit<WorkflowInput, 'entries'>;
  /** Oldest revision first. */
  entries(): Iterable<Entry>;
  run(id: string): RunRecord;
  values(id: string): RunValues;
  unfinished(): RunRecord[];
  steps(runId: string): StepRecord[];
  step(runId: string, number: number): StepRecord | undefined;
  piece(digest: string): string;
  marksFrom(position: number): Mark[];
  addRun(run: RunRecord, values: RunValues): void;
  /** Its output and error stay as they are unless `result` is given. */
  changeRun(id: string, change: Partial<RunRecord>, result?: { output?: Json; error?: FailureRecord }): void;
  writeStep(step: StepRecord, change?: Partial<StepRecord>): void;
  addPiece(digest: string, text: string): void;
  addMark(mark: Mark): void;
}

function keyOf(entry: Unrevised<Entry>): string {
  if (entry.kind === 'piece') return entry.digest;
  if (entry.kind === 'mark') return `mark ${entry.mark.position}`;
  if (entry.kind === 'step') return `${entry.step.runId} ${entry.step.attempt} ${entry.step.key}`;
  return `${entry.kind} ${entry.run.id}`;
}

export function openState({ entries: earlier, ...unmirrored }: WorkflowInput): WorkflowState {
  const entries = new Map<string, Entry>();
  const runs = new Map<string, KeptRun>();
  const unfinished = new Set<string>();
  const marks: Mark[] = [];
  let revision = 0;

  function kept(id: string): KeptRun {
    const run = runs.get(id);
    if (!run) throw new Error(`Run ${id} is not part of this workflow.`);
    return run;
  }

  function enter(entry: Entry): void {
    const key = keyOf(entry);
    entries.delete(key);
    entries.set(key, entry);
    revision = entry.revision;
    if (entry.kind === 'piece') return;
    if (entry.kind === 'mark') return void marks.push(entry.mark);
    if (entry.kind === 'step') {
      const { step, formerNumber = step.number } = entry;
      const { steps } = kept(step.runId);
      if (steps.get(formerNumber)?.key === step.key) steps.delete(formerNumber);
      steps.set(step.number, step);
      return;
    }
    const { run } = entry;
    const { values, steps } = entry.kind === 'start' ? { values: entry.values, steps: new Map() } : kept(run.id);
    const result = entry.kind === 'run' && { output: entry.output, error: entry.error };
    runs.set(run.id, { run, steps, values: { ...values, ...result } });
    if (run.finishedAt === undefined) unfinished.add(run.id);
    else unfinished.delete(run.id);
  }

  const write = (entry: Unrevised<Entry>): void => enter({ ...entry, revision: revision + 1 });
  for (const entry of earlier) enter(entry);

  return {
    unmirrored,
    get revision() {
      return revision;
    },
    entries: () => entries.values(),
    run: (id) => kept(id).run,
    values: (id) => kept(id).values,
    unfinished: () => [...unfinished].map((id) => kept(id).run),
    steps: (runId) => [...kept(runId).steps.values()],
    step: (runId, number) => runs.get(runId)?.steps.get(number),
    piece: (digest) => (entries.get(digest) as Entry & { kind: 'piece' }).text,
    marksFrom: (position) => marks.slice(position),
    addMark: (mark) => write({ kind: 'mark', mark }),
    addRun: (run, values) => write({ kind: 'start', run, values }),
    changeRun(id, change, { output, error } = kept(id).values) {
      write({ kind: 'run', run: { ...kept(id).run, ...change }, output, error });
    },
    writeStep(step, change = {}) {
      const { number = step.number } = change;
      write({
        kind: 'step',
        step: { ...step, ...change },
        formerNumber: number === step.number ? undefined : step.number,
      });
    },
    addPiece(digest, text) {
      if (!entries.has(digest)) write({ kind: 'piece', digest, text });
    },
  };
}
