import { messageOf } from '#shared/failure';
import { alarm } from '../base/alarm';
import type { Events } from '../foundation/events';

/** A burst of changes is looked at once. */
const SETTLE_MS = 25;
export const RETRY_MS = 3000;

/**
 * Calls `serve` at once, after each change that could concern a trigger, and at the time that it last asked for.
 * In between, nothing is read. Returns the function that stops it.
 */
export function keepWatch(events: Events, serve: () => Promise<number>): () => Promise<void> {
  let due = 0;
  let timer: NodeJS.Timeout | undefined;
  let serving: Promise<void> | undefined;
  let stopped = false;

  function arm(): void {
    clearTimeout(timer);
    if (!stopped && !serving && due < Infinity) timer = alarm(due, ring).unref();
  }

  function ring(): void {
    if (Date.now() >= due) {
      due = Infinity;
      serving = serve()
        .catch((error) => {
          console.error(`Repertoire could not serve its triggers, and will try again. ${messageOf(error)}`);
          return Date.now() + RETRY_MS;
        })
        .then((next) => {
          serving = undefined;
          due = Math.min(due, next);
          arm();
        });
    }
    arm();
  }

  const unsubscribe = events.subscribe((event) => {
    const concerns =
      event.kind === 'changed' ? ['triggers', 'runs', 'catalog'].includes(event.topic) : event.kind !== 'text';
    if (!concerns || due <= Date.now() + SETTLE_MS) return;
    due = Date.now() + SETTLE_MS;
    arm();
  });
  arm();

  return async () => {
    stopped = true;
    unsubscribe();
    clearTimeout(timer);
    await serving;
  };
}
