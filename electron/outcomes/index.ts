import { comparisonRequest, outcomeRequest, type outcomes } from '#shared/contract/outcomes';
import { checked, type Service } from '#shared/contract/procedure';
import type { Foundation } from '../foundation';
import type { Runs } from '../runs';
import { appendOutcome, listOutcomes } from '../runs/store/outcomes';
import type { Tools } from '../tools';
import { checkAttribution } from './attribution';
import { compare } from './compare';

export type Outcomes = Service<typeof outcomes>;

export function createOutcomes({ db, events, runs, tools }: Foundation & { runs: Runs; tools: Tools }): Outcomes {
  return {
    async record(input) {
      const request = checked(outcomeRequest, input);
      tools.refuseSecrets(request);
      await checkAttribution(runs, request);
      const outcome = appendOutcome(db, request);
      events.changed('outcomes');
      return outcome;
    },
    list: async (filter) => listOutcomes(db, filter),
    compare: async (input) => compare(db, checked(comparisonRequest, input), Date.now()),
  };
}
