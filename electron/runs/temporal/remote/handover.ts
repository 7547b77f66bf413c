// Temporal replays a workflow's history with the worker's code, and after an upgrade the two may no longer fit. The
// journal still does, so the run is handed over: its workflow is ended, and a new one starts from the mirror.
import type { WorkflowHandle } from '@temporalio/client';
import type { Payload } from '@temporalio/common';
import { valueAt } from '#shared/json';
import type { Database } from '../../../store/database';
import { latestStepTime } from '../../store/mirrors';
import { readRun, unfinishedUnder } from '../../store/runs';
import { storeSignal } from '../../store/signals';
import { allSteps } from '../../store/steps';
import type { Link } from '../connection';
import { type Mail, OTHER_PROTOCOL, PROTOCOL, type WorkflowInput } from '../protocol';
import { workerFault } from './failures';
import type { Mirror } from './mirror';
import { treeOf } from './outbox';

const REASON = 'Repertoire hands this run over to a new workflow, since its workers can no longer replay this one.';
const NONDETERMINISM = 'TMPRL1100';

type History = NonNullable<Awaited<ReturnType<WorkflowHandle['fetchHistory']>>['events']>;

export interface Handover {
  /** Ends the workflow if `cause`, the reason why its tasks fail, is one that a new workflow would not have. */
  begin(executionId: string, cause: string): Promise<boolean>;
  /** For a workflow that was terminated. If `begin` did that, readies the run to be submitted again. */
  complete(executionId: string): Promise<boolean>;
}

export function createHandover(db: Database, mirror: Mirror, link: Link, id: string, workflowId: string): Handover {
  const { handovers } = mirror.syncState(id);
  const execution = (executionId: string): WorkflowHandle => link.client.workflow.getHandle(workflowId, executionId);
  const historyOf = async (executionId: string): Promise<History> =>
    (await link.call(() => execution(executionId).fetchHistory())).events ?? [];

  /** The mirror must have seen every effect end. One that it knew nothing of would be made a second time. */
  function knowsEveryEffect(executionId: string, history: History): boolean {
    const isContinued = Boolean(history[0]?.workflowExecutionStartedEventAttributes?.continuedExecutionRunId);
    if (isContinued && !mirror.syncState(id).history?.startsWith(executionId)) return false;
    const lastEffect = history.findLast((event) => event.activityTaskScheduledEventAttributes)?.eventTime;
    const scheduledAt = Number(lastEffect?.seconds ?? -1) * 1000 + (lastEffect?.nanos ?? 0) / 1e6;
    const steps = unfinishedUnder(db, readRun(db, id)).flatMap((run) => allSteps(db, run.id));
    const inFlight = steps.some(({ kind, status }) => kind === 'effect' && status === 'running');
    return !inFlight && latestStepTime(db, id) > scheduledAt;
  }

  async function decoded<Value>(payloads: Payload[] | null | undefined): Promise<Value | undefined> {
    const { payloadCodecs, payloadConverter } = link.client.options.loadedDataConverter;
    let first = payloads?.slice(0, 1) ?? [];
    for (const codec of payloadCodecs) first = await codec.decode(first);
    return first[0] && payloadConverter.fromPayload<Value>(first[0]);
  }

  const inputOf = (history: History): Promise<WorkflowInput | undefined> =>
    decoded(history[0]?.workflowExecutionStartedEventAttributes?.input?.payloads);

  /** The mirror lets go of a signal once it is sent, so those that no call has taken are only in the history. */
  async function untakenSignals(history: History): Promise<WorkflowInput['signals']> {
    const input = await inputOf(history);
    const sent = await Promise.all(
      history.map((event) => decoded<Mail>(event.workflowExecutionSignaledEventAttributes?.input?.payloads)),
    );
    const signals = [...(input?.signals ?? []), ...sent.flatMap((mail) => (mail?.kind === 'signal' ? [mail] : []))];
    const taken = treeOf(db, readRun(db, id))
      .flatMap((run) => allSteps(db, run.id))
      .flatMap(({ kind, reply }) =>
        kind === 'signal' && reply && 'value' in reply ? [valueAt(reply.value, '/id')] : [],
      );
    const distinct = new Map(signals.map((each) => [`${each.runId} ${each.signal.id}`, each]));
    return [...distinct.values()].filter(({ signal }) => !taken.includes(signal.id));
  }

  return {
    async begin(executionId, cause) {
      if (!cause.includes(NONDETERMINISM) && cause !== OTHER_PROTOCOL) return false;
      const history = await historyOf(executionId);
      // The worker is then the older one, and would refuse a new workflow too.
      if (cause === OTHER_PROTOCOL && ((await inputOf(history))?.protocol ?? 0) >= PROTOCOL) return false;
      if (!knowsEveryEffect(executionId, history)) {
        const remedy = 'Start a worker of the version that began it on this task queue, until the run waits or ends.';
        throw workerFault(
          `it was begun by another version of Repertoire, and has moved since it was last seen here. ${remedy}`,
        );
      }
      // Read once beforehand, so that a payload that cannot be read does not cost the workflow.
      await untakenSignals(history);
      await link.call(() => execution(executionId).terminate(REASON));
      return true;
    },

    async complete(executionId) {
      const history = await historyOf(executionId);
      if (history.at(-1)?.workflowExecutionTerminatedEventAttributes?.reason !== REASON) return false;
      // Asked again, since an older worker may have taken a task between the first look and the end.
      if (mirror.syncState(id).handovers === handovers && !knowsEveryEffect(executionId, history)) return false;
      const signals = await untakenSignals(history);
      db.transaction(() => {
        if (mirror.syncState(id).handovers !== handovers) return;
        for (const { runId, signal } of signals) storeSignal(db, runId, signal);
        mirror.note(id, {
          revision: 0,
          handovers: handovers + 1,
          sentArrivals: undefined,
          history: undefined,
          notice: undefined,
        });
      });
      return true;
    },
  };
}
