import { addUsage, NO_USAGE } from '#shared/agents/usage';
import type { Usage } from '#shared/contract/runs';
import { type Attempt, type Journal, type Progress, statusOf } from '../../store/journal';
import { lineageOf } from '../../store/runs';
import { outcomeOf, type StepRow } from '../../store/steps';
import { fromColumn, toColumn } from '../../values';
import type { Book } from './book';

const UNFINISHED = {
  turn: null,
  finished_at: null,
  usage: null,
  artifacts: null,
  error: null,
  output: null,
};

const progressColumns = ({ status, unsafe, wait, approved, childRunId, binding }: Progress, earlier?: StepRow) => ({
  ...{ status, unsafe: unsafe ? 1 : 0, wait: toColumn(wait), reply: null },
  ...{
    approved: toColumn(approved),
    child_run_id: childRunId ?? null,
    binding: toColumn(binding) ?? earlier?.binding ?? null,
  },
});

/** It makes the same rows as the journal in SQLite, so a mirror can store them as they are. */
export function openJournal(book: Book, runId: string): Journal {
  const earlier = book.steps(runId).sort((a, b) => a.attempt - b.attempt);
  let last = earlier.reduce((most, { number }) => Math.max(most, number), 0);
  let lastBackground = earlier.reduce((least, { number }) => Math.min(least, number), 0);
  const stepOf = ({ number }: Attempt): StepRow => book.step(runId, number) as StepRow;

  function charge(usage: Usage): void {
    for (const id of lineageOf(book.run(runId))) {
      book.writeRun(id, { usage: toColumn(addUsage(fromColumn<Usage>(book.run(id).usage) ?? NO_USAGE, usage)) });
    }
  }

  return {
    recorded: new Map(earlier.map((step) => [JSON.parse(step.key), step])),
    outcome: (step) => outcomeOf(stepOf(step)),
    open({ place, kind, label, tool, input, inputDigest, idempotencyKey }, attempt, progress) {
      const number = place.background ? --lastBackground : ++last;
      book.writeStep({
        ...{ run_id: runId, number, attempt, kind, key: JSON.stringify(place.key), label: JSON.stringify(label) },
        ...{ tool: toColumn(tool), node: toColumn(place.node), compensating: place.compensating ? 1 : 0 },
        ...{ input: JSON.stringify(input), input_digest: inputDigest, idempotency_key: JSON.stringify(idempotencyKey) },
        ...{ started_at: Date.now(), ...UNFINISHED, ...progressColumns(progress) },
      });
      return { number, attempt };
    },
    update: (step, progress) => book.writeStep(stepOf(step), progressColumns(progress, stepOf(step))),
    close(step, outcome, turn) {
      const { value = null, error, usage, binding, artifacts } = outcome;
      const fired = step.number < 0 && !error;
      book.writeStep(stepOf(step), {
        ...{ number: fired ? ++last : step.number, status: statusOf(outcome), turn: turn ?? null },
        ...{ finished_at: Date.now(), output: error ? null : toColumn(value), error: toColumn(error) },
        ...{
          usage: toColumn(usage),
          binding: toColumn(binding) ?? stepOf(step).binding,
          artifacts: toColumn(artifacts),
        },
      });
      if (usage) charge(usage);
    },
    abandon: (step, { code, message }) =>
      book.writeStep(stepOf(step), {
        status: 'cancelled',
        finished_at: Date.now(),
        error: toColumn({ code, message }),
      }),
    recordCancel: (turn) => book.writeRun(runId, { cancel_turn: turn }),
  };
}
