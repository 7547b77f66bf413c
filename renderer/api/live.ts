import { partialMatchKey, type Query, type QueryKey } from '@tanstack/react-query';
import { create } from 'zustand';
import type { Run } from '#shared/contract/runs';
import type { HostEvent, RetryWait, Topic } from '#shared/contract/system';
import { api, client, queryClient, reconnect } from './client';

const RECONNECT_MS = 1500;

/** The queries that a change under each topic makes stale. */
const AFFECTED: Record<Topic, QueryKey[]> = {
  catalog: [
    api.catalog.key(),
    api.sources.key(),
    api.authoring.history.key(),
    api.authoring.recent.key(),
    api.authoring.workspace.key(),
    api.author.review.key(),
    api.continuing.plan.key(),
  ],
  runs: [
    api.runs.key(),
    api.changes.summary.key(),
    api.continuing.continuations.key(),
    api.outcomes.compare.key(),
    api.models.settings.key(),
  ],
  chats: [api.chats.key()],
  models: [api.models.settings.key(), api.models.readiness.key()],
  sign_ins: [api.oauth.key(), api.tools.serverAccess.key(), api.connections.key()],
  connections: [api.connections.key(), api.catalog.key(), api.continuing.plan.key()],
  connection_use: [api.connections.list.key()],
  tools: [api.tools.key()],
  triggers: [api.triggers.key()],
  outcomes: [api.outcomes.key()],
  evals: [api.evals.list.key(), api.evals.show.key()],
  engines: [api.engines.key()],
  drafts: [api.drafts.key(), api.authoring.unsavedEdits.key(), api.authoring.stranded.key()],
  workspaces: [
    api.authoring.workspace.key(),
    api.authoring.readFile.key(),
    api.authoring.validate.key(),
    api.language.problems.key(),
    api.catalog.use.key(),
    api.continuing.plan.key(),
  ],
  gate: [api.authoring.job.key()],
  theme: [api.system.theme.key()],
};

export const useConnection = create<{ lost: boolean }>(() => ({ lost: false }));

type Streamed = { text: string; reasoning: string };

const useStreams = create<Record<string, Streamed>>(() => ({}));

/** All that has come so far of the reply that a chat message or a run is streaming. */
export const useStreamed = (id: string): Streamed | undefined => useStreams((streams) => streams[id]);

const useRetryWaits = create<Record<string, RetryWait>>(() => ({}));

/** The latest wait of a chat message's or a run's model request. It may be over. */
export const useRetryWait = (id: string): RetryWait | undefined => useRetryWaits((waits) => waits[id]);

/** Keeps every query current for as long as the window lives, and reconnects when the host goes away. */
export async function stayLive(): Promise<never> {
  for (;;) {
    // However the watch ends, the remedy is the same.
    await watch().catch(() => {});
    useConnection.setState({ lost: true });
    // A host that has gone will never say that they have ended.
    useStreams.setState({}, true);
    await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS));
    reconnect();
  }
}

async function watch(): Promise<void> {
  for await (const batch of await client.system.watch()) {
    if (useConnection.getState().lost) {
      useConnection.setState({ lost: false });
      void queryClient.invalidateQueries();
    }
    for (const event of batch) apply(event);
  }
}

function apply(event: HostEvent): void {
  if (event.kind === 'text') useStreams.setState({ [event.id]: event });
  else if (event.kind === 'retry_wait') useRetryWaits.setState({ [event.id]: event });
  else {
    const keys = event.kind === 'changed' ? AFFECTED[event.topic] : Object.values(AFFECTED).flat();
    const predicate = (query: Query): boolean => !(event.kind === 'changed' && isAnotherEndedRun(query, event.id));
    const cache = queryClient.getQueryCache();
    for (const query of keys.flatMap((queryKey) => cache.findAll({ queryKey, predicate }))) renew(query);
  }
}

/** A chat may hold many results, each of megabytes, which the steps of a new run must not fetch again. */
function isAnotherEndedRun({ queryKey, state }: Query, changedId?: string): boolean {
  if (changedId === undefined || !partialMatchKey(queryKey, api.runs.show.key())) return false;
  const run = state.data as Run | undefined;
  return run?.finishedAt !== undefined && run.id !== changedId;
}

const awaitingRenewal = new WeakSet<Query>();

/**
 * A request in flight may predate the change, so another follows it. Cancelling it instead would let a steady stream
 * of changes keep the window from ever showing one.
 */
function renew(query: Query): void {
  if (awaitingRenewal.has(query)) return;
  awaitingRenewal.add(query);
  const inFlight = query.state.fetchStatus === 'fetching' ? query.promise : undefined;
  void Promise.allSettled([inFlight]).then(() => {
    awaitingRenewal.delete(query);
    return queryClient.invalidateQueries({ queryKey: query.queryKey, exact: true });
  });
}
