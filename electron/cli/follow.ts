import type { Run, Step } from '#shared/contract/runs';
import { revealed } from '#shared/text';
import type { Host } from '../host';
import { describeWaits } from '../runs/views/report';
import { printedText } from './printed';
import type { Session } from './session';

const PROGRESS_MS = 100;
const DELAYS_MS = 250;
const STEPS_PER_UPDATE = 20;
const MARKS = { completed: '✓', failed: '✗', cancelled: '–', uncertain: '?' };

export interface FollowOptions {
  /** Called for each step as it ends, in place of the usual progress on a terminal. */
  onStep?(step: Step): void;
}

/**
 * Stays with a run until it has ended or needs someone who is not here. On a terminal it shows progress and asks in
 * place. Ctrl+C cancels the run; a request to terminate leaves it interrupted.
 */
export async function followRun(session: Session, id: string, options: FollowOptions = {}): Promise<Run> {
  const host = await session.host();
  const onStep =
    options.onStep ?? (process.stderr.isTTY ? (step: Step) => session.progress(stepLine(step)) : undefined);
  const progress = onStep && watchSteps(host, id, onStep, options.onStep ? 1000 : STEPS_PER_UPDATE);
  const unsubscribe = host.events.subscribe((event) => {
    if (event.kind === 'copying')
      session.progress(`Reading ${revealed(event.folder)} first, so that the command can be undone.\n`);
    if (event.kind !== 'retry_wait') return;
    session.progress(`${event.reason}. Trying again in ${Math.ceil((event.until - Date.now()) / 1000)} s.\n`);
  });
  const stopTelling = tellOfDelays(session, host, id);
  const leaving = new AbortController();
  const cancel = (): void => {
    session.progress('\nCancelling. Press Ctrl+C again to leave at once.\n');
    leaving.abort();
    host.runs.cancel({ id }).catch(session.fail);
  };
  const quit = (): void => {
    leaving.abort();
    void host.runs.close();
  };
  process.once('SIGINT', cancel).once('SIGTERM', quit);
  try {
    if (await isQueuedHere(host, id)) session.progress('Waiting for other runs to make room.\n');
    for (;;) {
      const run = await host.runs.settled(id);
      await progress?.update();
      if (process.stderr.isTTY) session.progress(await printedText(host.runs, id));
      if (!process.stdin.isTTY || !process.stderr.isTTY || leaving.signal.aborted) return run;
      const { askInPlace } = await import('./ask');
      if (!(await askInPlace(host.runs, run, leaving.signal)) && !leaving.signal.aborted) return run;
    }
  } finally {
    process.off('SIGINT', cancel).off('SIGTERM', quit);
    progress?.stop();
    stopTelling();
    unsubscribe();
  }
}

/** Says why the run stands still whenever a service puts it off. Returns the function that stops it. */
function tellOfDelays(session: Session, { runs }: Host, id: string): () => void {
  let toldUntil = 0;
  async function tell(): Promise<void> {
    // Calls that begin to wait while an earlier one still does are part of the same delay.
    const wait = runs.waitsOf(id).find((wait) => wait.kind === 'timer' && wait.reason && wait.since >= toldUntil);
    if (!wait) return;
    toldUntil = Math.max(wait.until ?? 0, wait.since + 1);
    session.progress(`${describeWaits([wait])}\n`);
  }
  // A database that cannot be read is reported by whoever awaits the run.
  const timer = setInterval(() => tell().catch(() => {}), DELAYS_MS);
  return () => clearInterval(timer);
}

async function isQueuedHere({ runs }: Host, id: string): Promise<boolean> {
  const { status, remote } = await runs.show({ id });
  return status === 'queued' && !remote;
}

/** Reports each step that ends from now on, among the latest `limit`. */
function watchSteps(
  host: Host,
  id: string,
  onStep: (step: Step) => void,
  limit: number,
): { update(): Promise<void>; stop(): void } {
  const reported = new Set<number>();
  async function update(): Promise<void> {
    for (const step of await host.runs.steps({ id, limit })) {
      if (step.finishedAt === undefined || step.finishedAt < performance.timeOrigin || reported.has(step.number))
        continue;
      reported.add(step.number);
      onStep(step);
    }
  }
  // A database that cannot be read is reported by whoever awaits the run.
  const timer = setInterval(() => update().catch(() => {}), PROGRESS_MS);
  return { update, stop: () => clearInterval(timer) };
}

export function stepLine({ number, label, subject, status, putOff, reused, startedAt, finishedAt }: Step): string {
  const mark = status === 'running' || status === 'waiting' ? '…' : MARKS[status];
  const took = finishedAt === undefined ? status : `${finishedAt - startedAt} ms`;
  const note = (putOff && 'put off') || (reused && 'reused') || took;
  return `${mark} ${number}. ${revealed(subject ? `${label}: ${subject}` : label)} (${note})\n`;
}
