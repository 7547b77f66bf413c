import type { RunStatus } from '#shared/contract/runs';
import { Failure, toFailureRecord } from '#shared/failure';
import { createFormats } from '../../../formats';
import type { ActiveRun } from '../../core/calls/call';
import { createSession, diverged } from '../../core/session';
import type { Programs } from '../../programs';
import type { Ending } from '../../store/leases';
import { lineageOf } from '../../store/runs';
import { withinLimits } from '../../values';
import type { Admission } from '../activities';
import type { Book } from './book';
import { prepareEffect } from './effects';
import { openJournal } from './journal';
import { createPythonPort } from './python';
import { timer } from './timer';
import type { Traffic } from './traffic';

export interface Surroundings extends Pick<ActiveRun, 'advance'> {
  book: Book;
  traffic: Traffic;
  admission: Admission;
  programs: Programs;
  onEnd(runId: string, ending: Ending): void;
}

/** One run's driver. Unlike the local engine's it is never dropped: Temporal puts the whole workflow to sleep. */
export interface Driving {
  /** Leaving its children aside. */
  status(): RunStatus;
  /** Looks for whatever has arrived for the run. */
  poke(): void;
  fail(error: unknown): void;
}

/** A program that cancels itself gives its reason as data, and that is worth keeping. */
export function failed(cause: unknown): Ending {
  const error = toFailureRecord(cause);
  if (error.code !== 'cancelled') return { status: 'failed', error };
  return { status: 'cancelled', error: error.data === undefined ? undefined : error };
}

export function drive(around: Surroundings, runId: string, program: ActiveRun['program']): Driving {
  const { book, traffic, admission } = around;
  const row = book.run(runId);
  const { terms, input } = book.values(runId);
  const run: ActiveRun = {
    ...{ row, terms, program, lineage: lineageOf(row), programs: around.programs, advance: around.advance },
    ledger: book,
    async pinFromCatalog() {
      throw new Failure(
        'not_pinned',
        'A run on Temporal can call only the programs that were pinned with it. Run this one on the local engine.',
      );
    },
    journal: openJournal(book, runId),
    // A workflow task is all or nothing, and is on disk before any of its activities starts.
    writer: { atomically: (work) => work(), durable: async () => {} },
    // Secrets are masked where they are known: on the worker, and where the run was started.
    tools: { redact: (value) => value },
    prepare: (request) => prepareEffect(around, request, () => ({ runId, terms, grants: book.loose.grants })),
    alarm: (time, ring) => timer(time - Date.now(), ring),
    announce() {},
    onParked() {},
  };
  const fail = (error: unknown): void => conclude(failed(error));
  const session = createSession(run, { onChange: endIfQuiet, onViolation: fail, onFault: fail });
  let conclusion: Ending | undefined;

  function conclude(ending: Ending): void {
    conclusion ??= ending;
    session.end('unwanted');
    endIfQuiet();
  }

  /** A cancelled run ends as cancelled whatever its driver says, unless its compensation failed. */
  function endIfQuiet(): void {
    const { cancelling, finished_at: finishedAt } = book.run(runId);
    if (!conclusion || session.open.size > 0 || finishedAt !== null) return;
    const overruled = cancelling && !(conclusion.status === 'failed' && session.compensated);
    around.onEnd(runId, overruled ? { status: 'cancelled' } : conclusion);
  }

  async function start(): Promise<void> {
    const { definition, snapshot } = program;
    book.loose.utterances[runId] ??= [];
    const python = createPythonPort(traffic, runId, book.loose.utterances[runId]);
    const format = createFormats({ python, env: admission.env }).get(snapshot.format);
    if (row.cancelling) session.cancel();
    const output = await format.drive(session.context, { definition, snapshot, unconfined: terms.unconfined }, input);
    if (session.replaying) throw diverged('it ended before making all the calls in the journal');
    conclude({ status: 'completed', output: withinLimits(output, 'The output') });
  }

  // Later, so that the caller has this driver on its books before anything happens.
  Promise.resolve().then(start).catch(fail);
  return {
    fail,
    status() {
      const open = [...session.open];
      if (open.length === 0 || !session.idle || open.some(({ parked }) => !parked)) return 'running';
      return open.some(({ wait }) => wait?.kind === 'uncertain') ? 'uncertain' : 'waiting';
    },
    poke() {
      if (book.run(runId).cancelling) session.cancel();
      for (const call of session.open) call.wake();
    },
  };
}
