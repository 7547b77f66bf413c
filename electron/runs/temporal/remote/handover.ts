// Temporal replays a workflow's history with the worker's code, and after an upgrade the two may no longer fit. The
// journal still does, so the run is handed over: its workflow is ended, and a new one starts from the mirror.
import type { WorkflowHandle } from '@temporalio/client';
import type { Payload } from '@temporalio/common';
import type { Failure } from '#shared/failure';
import { valueAt } from '#shared/json';
import type { Database } from '../../../store/database';
import type { StepRecord } from '../../core/records';
import { readRun, requestCancel } from '../../store/runs';
import { forgetDeliveredSignals, storeSignal } from '../../store/signals';
import { allSteps } from '../../store/steps';
import type { Link } from '../connection';
import { type Mail, OTHER_PROTOCOL, protocolOf, type WorkflowInput } from '../protocol';
import { workerFault } from './failures';
import type { Mirror } from './mirror';
import { fitsInOneStart, treeOf } from './outbox';

const REASON = 'Repertoire hands this run over to a new workflow, since its workers can no longer replay this one.';
const NONDETERMINISM = 'TMPRL1100';

type History = NonNullable<Awaited<ReturnType<WorkflowHandle['fetchHistory']>>['events']>;

const needsEarlierWorker = (why: string): Failure =>
  workerFault(
    `it was begun by another version of Repertoire, and ${why}. Start a worker of the version that began it on this task queue.`,
  );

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

  const allMirroredSteps = (): StepRecord[] => treeOf(db, readRun(db, id)).flatMap((run) => allSteps(db, run.id));

  async function decoded<Value>(payloads: Payload[] | null | undefined, position = 0): Promise<Value | undefined> {
    const { payloadCodecs, payloadConverter } = link.client.options.loadedDataConverter;
    let wanted = payloads?.slice(position, position + 1) ?? [];
    for (const codec of payloadCodecs) wanted = await codec.decode(wanted);
    return wanted[0] && payloadConverter.fromPayload<Value>(wanted[0]);
  }

  /** The mirror must have seen every effect end. One that it knew nothing of would be made a second time. */
  async function knowsEveryEffect(executionId: string, history: History): Promise<boolean> {
    const isContinued = Boolean(history[0]?.workflowExecutionStartedEventAttributes?.continuedExecutionRunId);
    if (isContinued && !mirror.syncState(id).history?.startsWith(executionId)) return false;
    const effects = allMirroredSteps().filter(({ kind }) => kind === 'effect');
    if (effects.some(({ status }) => status === 'running')) return false;
    const known = new Set(effects.map(({ idempotencyKey }) => idempotencyKey));
    // By time too, since another attempt at a known effect has the same key.
    const seenUntil = effects.reduce(
      (latest, { finishedAt, wait }) => Math.max(latest, finishedAt ?? wait?.since ?? 0),
      0,
    );
    for (const { activityTaskScheduledEventAttributes: activity, eventTime } of history) {
      if (!activity || activity.activityType?.name === 'findSignIn') continue;
      const attempt = await decoded<{ idempotencyKey: string }>(activity.input?.payloads, 2);
      const scheduledAt = Number(eventTime?.seconds) * 1000 + (eventTime?.nanos ?? 0) / 1e6;
      if (!known.has(attempt?.idempotencyKey ?? '') || scheduledAt >= seenUntil) return false;
    }
    return true;
  }

  const inputOf = (history: History): Promise<WorkflowInput | undefined> =>
    decoded(history[0]?.workflowExecutionStartedEventAttributes?.input?.payloads);

  /** From the history, since a data folder of an earlier version let go of each signal once it was sent. */
  async function untakenSignals(history: History): Promise<WorkflowInput['signals']> {
    const input = await inputOf(history);
    const sent = await Promise.all(
      history.map((event) => decoded<Mail>(event.workflowExecutionSignaledEventAttributes?.input?.payloads)),
    );
    const signals = [...(input?.signals ?? []), ...sent.flatMap((mail) => (mail?.kind === 'signal' ? [mail] : []))];
    const taken = allMirroredSteps().flatMap(({ kind, reply }) =>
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
      const input = cause === OTHER_PROTOCOL ? await inputOf(history) : undefined;
      if (input && input.protocol >= protocolOf(input)) return false;
      if (!(await knowsEveryEffect(executionId, history)))
        throw needsEarlierWorker('has moved since it was last seen here');
      if (!fitsInOneStart(db, readRun(db, id)))
        throw needsEarlierWorker('its journal is too large to be handed over without a blob folder');
      // Read once beforehand, so that a payload that cannot be read does not cost the workflow.
      await untakenSignals(history);
      await link.call(() => execution(executionId).terminate(REASON));
      return true;
    },

    async complete(executionId) {
      const history = await historyOf(executionId);
      if (history.at(-1)?.workflowExecutionTerminatedEventAttributes?.reason !== REASON) return false;
      // Asked again, since an earlier worker may have taken a task between the first look and the end.
      if (!(await knowsEveryEffect(executionId, history))) return mirror.syncState(id).handovers !== handovers;
      const signals = await untakenSignals(history);
      db.transaction(() => {
        if (mirror.syncState(id).handovers !== handovers) return;
        if (history.some((event) => event.workflowExecutionCancelRequestedEventAttributes)) requestCancel(db, id);
        forgetDeliveredSignals(db, id);
        for (const { runId, signal } of signals) storeSignal(db, runId, signal);
        mirror.note(id, { notice: undefined });
        mirror.startOver(id);
      });
      return true;
    },
  };
}
