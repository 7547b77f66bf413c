import type { z } from 'zod';
import { comparisonRequest, outcomeRequest, type outcomes } from '#shared/contract/outcomes';
import type { Service } from '#shared/contract/procedure';
import { Failure } from '#shared/failure';
import type { Runs } from '../engine';
import type { Foundation } from '../foundation';
import { checkAttribution } from './attribution';
import { compare } from './compare';
import { appendOutcome, listOutcomes } from './store';

export interface Outcomes extends Service<typeof outcomes> {
  close(): Promise<void>;
}

export function createOutcomes({ db, events, runs }: Foundation & { runs: Runs }): Outcomes {
  return {
    async record(input) {
      const request = parse(outcomeRequest, input);
      await checkAttribution(runs, request);
      const outcome = appendOutcome(db, request);
      events.changed('outcomes');
      return outcome;
    },
    list: async (filter) => listOutcomes(db, filter),
    compare: async (input) => compare(db, parse(comparisonRequest, input), Date.now()),
    close: async () => {},
  };
}

/** The command line calls the service directly, so the contract's checks and defaults are applied here too. */
function parse<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const { data, error } = schema.safeParse(input);
  if (error) throw new Failure('bad_request', error.issues.map(({ message }) => message).join(' '));
  return data as z.output<Schema>;
}
