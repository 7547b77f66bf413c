import type { EvalSummary } from '#shared/contract/evals';
import { revealed } from '#shared/text';
import { EXIT, type Session } from '../../session';
import type { ReportFlags } from './flags';
import { evalReply, hasPassed } from './replies';
import { progressOf } from './text';

/** Where no line can be redrawn, as in a log, progress gets a new one at most this often. */
const LOG_MS = 10_000;
const REDRAW_MS = 200;
const CLEAR_LINE = '\r\x1b[K';

/** Stays with an eval until it stops, and reports it. Ctrl+C cancels it; a request to terminate leaves it interrupted. */
export async function followEval(session: Session, id: string, flags: ReportFlags): Promise<void> {
  const { evals } = await session.host();
  const clear = process.stderr.isTTY ? CLEAR_LINE : '';
  let told: string | undefined;
  let loggedAt = Date.now();

  function show(summary: EvalSummary): void {
    if (summary.notice && summary.notice !== told) session.progress(`${clear}${revealed(summary.notice)}\n`);
    told = summary.notice;
    if (clear) session.progress(`${clear}${progressOf(summary)}`);
    if (clear || Date.now() - loggedAt < LOG_MS) return;
    session.progress(`${progressOf(summary)}\n`);
    loggedAt = Date.now();
  }

  // A database that cannot be read is reported by whoever awaits the eval.
  const timer = setInterval(
    () =>
      Promise.resolve(id)
        .then(evals.summary)
        .then(show, () => {}),
    REDRAW_MS,
  );
  const cancel = (): void => {
    session.progress(`${clear}Cancelling. Press Ctrl+C again to leave at once.\n`);
    evals.cancel({ id }).catch(session.fail);
  };
  const quit = (): void => void evals.close();
  process.once('SIGINT', cancel).once('SIGTERM', quit);
  session.progress(`Eval ${id}\n`);
  const result = await evals.settled(id).finally(() => {
    clearInterval(timer);
    process.off('SIGINT', cancel).off('SIGTERM', quit);
    session.progress(clear);
  });
  session.reply(await evalReply(evals, result, flags));
  // Set apart from the reply, whose table is the result, and belongs on stdout even so.
  if (!hasPassed(result)) process.exitCode = EXIT.failure;
}
