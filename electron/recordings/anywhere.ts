// A program under replay is told nothing that belongs to this machine or this rehearsal.
import { Failure, isFailure, toFailureRecord } from '#shared/failure';
import type { Programs } from '#shared/formats/loaded';
import { MODELS_NOTE, modelDefaults } from '#shared/formats/oaf/models';
import { isJsonObject } from '#shared/json';
import { allCalls, type Recording } from '#shared/recordings/recording';
import type { RunContext } from '#shared/run-context';
import { RUN_ID } from './stand-ins';

function withoutRunId(error: unknown): never {
  if (!isFailure(error, 'child_failed') || !isJsonObject(error.data)) throw error;
  throw Failure.from({ ...toFailureRecord(error), data: { ...error.data, runId: RUN_ID } });
}

export function asRecorded(programs: Programs, { calls }: Recording): Programs {
  const noted = allCalls(calls).find(({ kind, name }) => kind === 'note' && name === MODELS_NOTE.label);
  const models = noted?.result ?? modelDefaults({});
  const contextOf = (context: RunContext): RunContext => ({
    ...context,
    runId: RUN_ID,
    note: (place, value) => context.note(place, place === MODELS_NOTE ? (models as typeof value) : value),
    child: (place, request) =>
      context.child(place, request).then((result) => ({ ...result, runId: RUN_ID }), withoutRunId),
  });
  return {
    async load(snapshot) {
      const { driver, ...loaded } = await programs.load(snapshot);
      return {
        ...loaded,
        driver: { ...driver, drive: (context, ...rest) => driver.drive(contextOf(context), ...rest) },
      };
    },
  };
}
