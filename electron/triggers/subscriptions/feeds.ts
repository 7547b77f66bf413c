import type { EventType } from '#shared/event-types';
import { type JsonObject, stringifyJson } from '#shared/json';
import { publicationsAfter } from '../../catalog/published/publications';
import { lastEnding } from '../../runs/store/listing';
import type { Database } from '../../store/database';
import { type Deps, rfc3339 } from '../firing';

/** A larger output is left out of its event, which would otherwise not fit in a run's input. */
const LARGEST_OUTPUT_BYTES = 1024 * 1024;

export interface AppEvent {
  id: string;
  sequence: number;
  /** The types that it counts as. */
  types: string[];
  program: string;
  at: number;
  runId?: string;
  payload(): Promise<JsonObject>;
}

/** One of the app's own records, read in the order in which it grew. */
export interface Feed {
  clock: 'runs' | 'publications';
  head(db: Database): number;
  after(deps: Deps, sequence: number, limit: number): AppEvent[];
}

const endings: Feed = {
  clock: 'runs',
  head: lastEnding,
  after: ({ runs }, sequence, limit) =>
    runs.finishedAfter(sequence, limit).map(({ cursor, run, reopenings }) => ({
      id: reopenings === 0 ? `run:${run.id}` : `run:${run.id}:${reopenings + 1}`,
      sequence: cursor,
      // A child is a step of its parent, whose ending speaks for both.
      types: run.parentId ? [] : ['run.finished.v1', `run.${run.status}.v1`],
      program: run.program,
      at: run.finishedAt ?? run.createdAt,
      runId: run.id,
      async payload() {
        const { id, program, status, digest, revision = null, output = null, error } = await runs.show(run);
        const omitted = Buffer.byteLength(stringifyJson(output)) > LARGEST_OUTPUT_BYTES;
        const result = { output: omitted ? null : output, output_omitted: omitted };
        const failure = error ? { code: error.code, message: error.message } : null;
        return { run_id: id, program, status, digest, revision, ...result, error: failure };
      },
    })),
};

const publications: Feed = {
  clock: 'publications',
  head: (db) => db.get<{ head: number | null }>('SELECT max(sequence) AS head FROM publications')?.head ?? 0,
  after: ({ db }, sequence, limit) =>
    publicationsAfter(db, sequence)
      .slice(0, limit)
      .map(({ sequence, facts: { name }, commit, version = null, digest, tested, publishedAt }) => ({
        id: `publication:${sequence}`,
        sequence,
        types: ['program.published.v1'],
        program: name,
        at: publishedAt,
        payload: async () => ({ program: name, revision: commit, version, digest, tested }),
      })),
};

export const FEEDS = [endings, publications];

export const feedOf = (type: EventType): Feed => (type === 'program.published.v1' ? publications : endings);

export const streamOf = ({ program }: AppEvent): string => `program:${program}`;

/** The event as a run receives it. */
export async function envelopeOf(subscriptionId: string, type: EventType, event: AppEvent): Promise<JsonObject> {
  return {
    subscription_id: subscriptionId,
    idempotency_key: `subscription:${subscriptionId}:${event.id}`,
    event: {
      event_id: event.id,
      global_sequence: event.sequence,
      stream_id: streamOf(event),
      stream_version: event.sequence,
      classification: 'domain',
      event_type: type,
      actor: { actor_type: 'system', id: 'repertoire' },
      context: event.runId ? { run_id: event.runId } : {},
      occurred_at: rfc3339(event.at),
      payload: await event.payload(),
    },
  };
}
