// A query that comes without a workflow task brings the whole history, even events that no task has covered yet. The SDK
// applies those with a stale clock, and keeps the outcome in memory for the next task. What the run then shows and does
// is not what a later replay finds, so it ignores an answer or fails as nondeterministic.
import type { WorkflowInterceptorsFactory } from '@temporalio/workflow';
import type { PageRequest } from '../pages';
import { payloadConverter } from '../payloads';
import { NOT_AWAKE, PAGE_QUERY } from '../protocol';

/** The SDK's id for a query that comes without a task. */
const LONE_QUERY = 'legacy_query';

/** Refuses such a query after a replay, unless the workflow has closed. Failing here makes the SDK drop the replayed state. */
export const interceptors: WorkflowInterceptorsFactory = () => {
  let isReplayed = false;
  return {
    internals: [
      {
        activate(input, next) {
          const { jobs, isReplaying } = input.activation;
          const query = jobs?.[0]?.queryWorkflow;
          if (!query) isReplayed = isReplaying === true;
          else if (isReplayed && query.queryId === LONE_QUERY) {
            const request = query.queryType === PAGE_QUERY ? query.arguments?.[0] : undefined;
            if (!request || !payloadConverter.fromPayload<PageRequest>(request).isClosed) throw new Error(NOT_AWAKE);
          }
          next(input);
        },
      },
    ],
  };
};
