import type { SignalAddress } from '#shared/contract/runs';
import { loadClosure, type Programs } from '#shared/formats/loaded';
import type { Formats } from '../formats';
import type { Database } from '../store/database';
import { loadSnapshot } from '../store/snapshots';
import { signalAddress } from './core/calls/waits';
import { readRun } from './store/runs';
import { waitsUnder } from './store/waits';

/** A signal to a run reaches its children too, so theirs count. */
export async function expectedSignals(
  { db, formats, programs }: { db: Database; formats: Formats; programs: Programs },
  id: string,
): Promise<{ expected: SignalAddress[]; others: boolean }> {
  const run = readRun(db, id);
  const closure = await loadClosure(programs, loadSnapshot(db, run.snapshotId));
  // Those of the timeline come before one that only watches over the run, such as a signal that cancels it.
  const awaited = waitsUnder(db, run).flatMap(({ number, wait }) =>
    wait.kind === 'signal' && number > 0 ? [wait] : [],
  );
  const all = [...awaited, ...closure.flatMap(({ description }) => description.signals ?? [])];
  const distinct = new Map(
    all.map(({ type, correlationKey }) => [signalAddress({ type, correlationKey }), { type, correlationKey }]),
  );
  return {
    expected: [...distinct.values()],
    others: closure.some(({ driver }) => formats.all.some((format) => format === driver && format.code)),
  };
}
