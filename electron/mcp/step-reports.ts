import type { Runs } from '../runs';

const LOOK_MS = 200;
/** Clients give up on a call that stays silent, so a long step is reported again. */
const REMIND_MS = 10_000;

/** Reports the run's latest step whenever it changes. Returns the function that stops it. */
export function reportSteps(runs: Runs, id: string, report: (progress: number, message: string) => void): () => void {
  let last = { count: 0, message: '', at: 0 };
  let stopped = false;

  function say(message: string): void {
    if (stopped || (message === last.message && Date.now() - last.at < REMIND_MS)) return;
    last = { count: last.count + 1, message, at: Date.now() };
    report(last.count, message);
  }

  async function look(): Promise<void> {
    const [step] = await runs.steps({ id, limit: 1 });
    say(step ? `${step.number}. ${step.label}` : last.message);
  }

  say(`Run ${id}`);
  // A database that cannot be read is reported by whoever awaits the run.
  const timer = setInterval(() => look().catch(() => {}), LOOK_MS);
  return () => {
    stopped = true;
    clearInterval(timer);
  };
}
