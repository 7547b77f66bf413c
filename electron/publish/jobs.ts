import type { GateEvent, GateJob } from '#shared/contract/authoring';
import { Failure, toFailureRecord } from '#shared/failure';
import type { Foundation } from '../foundation';

/** A failed test's whole output is its failure's trace; this only bounds what is shown as it comes. */
const MOST_OUTPUT_CHARACTERS = 200_000;

const INTERRUPTED: GateJob = { goal: 'publish', stage: 'validate', output: '', ending: { kind: 'interrupted' } };

type Work = (signal: AbortSignal) => AsyncIterable<GateEvent>;

/** The latest test or publication of each subject. They belong to the host, so no window's fate decides theirs. */
export interface Jobs {
  start(subject: string, goal: GateJob['goal'], work: Work): void;
  find(subject: string): GateJob | null;
  cancel(subject: string): void;
  close(): Promise<void>;
}

export function createJobs({ db, events }: Pick<Foundation, 'db' | 'events'>): Jobs {
  const jobs = new Map<string, GateJob>();
  const underWay = new Map<string, { cancelling: AbortController; ended: Promise<void> }>();
  const closing = new AbortController();

  async function follow(subject: string, goal: GateJob['goal'], work: Work, signal: AbortSignal): Promise<void> {
    let job: GateJob = { goal, stage: 'validate', output: '' };
    function update(change: Partial<GateJob>): void {
      job = { ...job, ...change };
      jobs.set(subject, job);
      events.changed('gate');
    }

    update({});
    try {
      for await (const event of work(signal)) {
        if (event.kind === 'stage') update({ stage: event.stage });
        else if (event.kind === 'output') update({ output: (job.output + event.text).slice(-MOST_OUTPUT_CHARACTERS) });
        else update({ ending: event });
      }
    } catch (error) {
      update({ ending: signal.aborted ? { kind: 'cancelled' } : { kind: 'failed', error: toFailureRecord(error) } });
    }
    underWay.delete(subject);
    if (closing.signal.aborted && job.ending?.kind === 'cancelled') return;
    db.whenFree(() => void db.run('DELETE FROM unfinished_publishes WHERE subject = ?', subject));
  }

  return {
    start(subject, goal, work) {
      if (underWay.has(subject)) {
        throw new Failure('busy', 'A test or publish of this program is under way. Wait for it, or cancel it.');
      }
      if (goal === 'publish') db.run('INSERT OR IGNORE INTO unfinished_publishes VALUES (?)', subject);
      const cancelling = new AbortController();
      const ended = follow(subject, goal, work, AbortSignal.any([cancelling.signal, closing.signal]));
      underWay.set(subject, { cancelling, ended });
    },
    find: (subject) =>
      jobs.get(subject) ??
      (db.get('SELECT 1 FROM unfinished_publishes WHERE subject = ?', subject) ? INTERRUPTED : null),
    cancel: (subject) => underWay.get(subject)?.cancelling.abort(),
    async close() {
      closing.abort();
      await Promise.all([...underWay.values()].map(({ ended }) => ended));
    },
  };
}
