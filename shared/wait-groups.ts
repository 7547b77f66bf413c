import type { Wait } from './contract/runs';
import { Failure } from './failure';

/** Waits that one decision or one event ends, oldest first. They are of one kind and one run. */
export type WaitGroup<Each extends Wait = Wait> = [Each, ...Each[]];

/** Equal for the waits of a run that belong together. */
function causeOf(wait: Wait): unknown {
  if (wait.kind === 'consent' && wait.preview.kind === 'request' && !wait.held) return wait.resource;
  if (wait.kind === 'consent' && wait.cap) return { capOf: wait.cap.program };
  if (wait.kind === 'sign_in') return 'connection' in wait ? wait.connection : [wait.server];
  return (wait.kind === 'timer' && wait.reason) || { key: wait.key };
}

/** Thirty requests that are sent side by side need one card, and not thirty. */
export function groupWaits<Each extends Wait>(waits: Each[]): WaitGroup<Each>[] {
  const groups = new Map<string, WaitGroup<Each>>();
  for (const wait of waits) {
    const identity = JSON.stringify([wait.runId, wait.kind, causeOf(wait)]);
    const group = groups.get(identity);
    if (group) group.push(wait);
    else groups.set(identity, [wait]);
  }
  return [...groups.values()];
}

/** Names the calls of a group as `runs.consent` takes them. */
export function callsOf([first, ...rest]: WaitGroup): {
  id: string;
  key: string;
  others: { id: string; key: string }[];
} {
  return { id: first.runId, key: first.key, others: rest.map(({ runId: id, key }) => ({ id, key })) };
}

export function ambiguity(waits: Wait[]): Failure {
  const choices = waits.map(({ key, runId }) => `"${key}" of run ${runId}`).join(', ');
  return new Failure('ambiguous_call', `Several calls are waiting. Name one by its key: ${choices}.`);
}
