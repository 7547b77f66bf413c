import {
  ApplicationFailure,
  WorkflowExecutionAlreadyStartedError,
  WorkflowFailedError,
  type WorkflowHandle,
  WorkflowNotFoundError,
} from '@temporalio/client';
import { Failure, messageOf } from '#shared/failure';
import { decodeText } from '#shared/text';
import type { Database } from '../../../store/database';
import { type RunRow, readRun } from '../../store/runs';
import { GRPC, grpcCause, type Link } from '../connection';
import { decodePage, type Page, type PageRequest } from '../pages';
import { MAIL_SIGNAL, PAGE_QUERY, WORKFLOW } from '../protocol';
import { type Mirror, noWorker, residenceOf } from './mirror';
import { mailFor, ticketFor } from './outbox';

/** Long enough for a worker to replay a full history first. */
const QUERY_MS = 60_000;

const workerFault = (cause: string): Failure =>
  new Failure('worker_fault', `A worker cannot go on with the run: ${cause}`);

/** All the traffic between one root run's mirror and its workflow. Each step may be taken twice. */
export interface Exchange {
  /** Starts the workflow if the server does not have it yet, and sends what has arrived for it. */
  push(): Promise<void>;
  /** Brings the mirror up to date. Rejects with `no_worker` when that takes a worker and none answers. */
  pull(): Promise<void>;
}

export function createExchange(db: Database, mirror: Mirror, link: Link, id: string): Exchange {
  const handle: WorkflowHandle = link.client.workflow.getHandle(id);
  const residence = residenceOf(readRun(db, id));

  async function submit(run: RunRow): Promise<void> {
    const options = { workflowId: id, taskQueue: residence.taskQueue, staticSummary: run.program };
    // Starting a run nudges it, but as a rule there is nothing to say that the ticket does not.
    const heard = run.cancelling || mailFor(db, run).mail.length > 1 ? 0 : run.nudges;
    const args = ticketFor(db, run, heard);
    let isNew = true;
    await link.call(() =>
      link.client.workflow
        .start(WORKFLOW, { ...options, args, workflowIdReusePolicy: 'REJECT_DUPLICATE' })
        .catch((error) => {
          if (!(error instanceof WorkflowExecutionAlreadyStartedError)) throw error;
          isNew = false;
        }),
    );
    mirror.note(id, { sent_nudges: mirror.progress(id).sent_nudges ?? (isNew ? heard : 0) });
  }

  async function deliver(run: RunRow): Promise<void> {
    const { mail, sent } = mailFor(db, run);
    try {
      for (const item of mail) await link.call(() => handle.signal(MAIL_SIGNAL, item));
      if (run.cancelling && mirror.progress(id).revision === 0) await endIfUnbegun();
    } catch (error) {
      // It has ended meanwhile, as the next pull will show.
      if (!(error instanceof WorkflowNotFoundError)) throw error;
    }
    db.transaction(() => {
      sent();
      mirror.note(id, { sent_nudges: run.nudges });
    });
  }

  /** A run that no worker ever takes could otherwise not be cancelled. One that takes it from now on sees the cancel first. */
  async function endIfUnbegun(): Promise<void> {
    const { raw } = await link.call(() => handle.describe());
    if (raw.pendingWorkflowTask?.startedTime?.seconds?.isPositive()) return;
    const { events } = await link.call(() => handle.fetchHistory());
    const hasBegun = events?.some(
      (event) =>
        event.workflowTaskCompletedEventAttributes ||
        event.workflowExecutionStartedEventAttributes?.continuedExecutionRunId,
    );
    if (!hasBegun) await link.call(() => handle.terminate('Cancelled before any worker took it.'));
  }

  async function query(request: PageRequest): Promise<Page> {
    const ask = (): Promise<Uint8Array> =>
      handle.query<Uint8Array, [PageRequest]>(PAGE_QUERY, request).catch((error) => {
        const { code, details = messageOf(error) } = grpcCause(error) ?? {};
        if (code === GRPC.deadlineExceeded || /no poller/i.test(details)) throw noWorker(residence);
        if (code === GRPC.unavailable) throw error;
        throw workerFault(details);
      });
    return decodePage(await link.call(ask, QUERY_MS));
  }

  const apply = (json: Uint8Array, { live }: Page): void => mirror.apply(id, JSON.parse(decodeText(json)), live);

  async function readPages(): Promise<void> {
    for (;;) {
      const after = mirror.progress(id).revision;
      let page = await query({ after, offset: 0 });
      const { tag, length } = page;
      let json = page.slice;
      while (json.length < length && page.tag === tag) {
        page = await query({ after, offset: json.length });
        json = Buffer.concat([json, page.slice]);
      }
      if (page.tag !== tag) continue;
      apply(json, page);
      if (page.live) return;
    }
  }

  async function readResult(): Promise<void> {
    const result: Uint8Array | null = await link.call(() =>
      handle.result().catch((error) => {
        if (error instanceof WorkflowFailedError && error.cause instanceof ApplicationFailure)
          return error.cause.details?.[0];
        throw error;
      }),
    );
    const page = result && decodePage(result);
    if (page) apply(page.slice, page);
    else await readPages();
  }

  function endFromOutside(how: string): void {
    const error = { code: 'ended_on_temporal', message: `${how} Steps after those shown may have happened.` };
    mirror.end(id, readRun(db, id).cancelling ? { status: 'cancelled' } : { status: 'failed', error });
  }

  /** Temporal answers no query while a workflow task keeps failing, but the history says why it does. */
  async function explainFailedTask(runId: string): Promise<void> {
    const request = {
      namespace: residence.server.namespace,
      execution: { workflowId: id, runId },
      maximumPageSize: 20,
    };
    const { history } = await link.call(() => link.client.workflowService.getWorkflowExecutionHistoryReverse(request));
    const latest = history?.events?.find(
      (event) => event.workflowTaskFailedEventAttributes || event.workflowTaskCompletedEventAttributes,
    );
    const cause = latest?.workflowTaskFailedEventAttributes?.failure?.message;
    if (cause) throw workerFault(cause);
  }

  async function pull(): Promise<void> {
    const { status, runId, historyLength, raw } = await link.call(() => handle.describe());
    const history = `${runId} ${historyLength}`;
    const isOpen = status.name === 'RUNNING' || status.name === 'CONTINUED_AS_NEW';
    if (isOpen) {
      const { notice, history: seen } = mirror.progress(id);
      if (history === seen && notice === null) return;
      // A query would only wait out its deadline.
      if (raw.pendingWorkflowTask && (await link.workers(residence.taskQueue)).length === 0) throw noWorker(residence);
      if ((raw.pendingWorkflowTask?.attempt ?? 0) > 1) await explainFailedTask(runId);
      await readPages();
    } else if (status.name === 'COMPLETED' || status.name === 'FAILED') await readResult();
    // This finds nothing to end where the run has told of its own ending.
    if (!isOpen) endFromOutside(`Its workflow was ended on Temporal, as ${status.name}.`);
    mirror.note(id, { history, notice: null });
  }

  return {
    async push() {
      const run = readRun(db, id);
      if (run.finished_at !== null) return;
      if (mirror.progress(id).sent_nudges === null) await submit(run);
      if (mirror.progress(id).sent_nudges !== run.nudges) await deliver(readRun(db, id));
    },
    async pull() {
      if (readRun(db, id).finished_at !== null) return;
      await pull().catch((error) => {
        if (!(error instanceof WorkflowNotFoundError)) throw error;
        endFromOutside('Temporal no longer has this run, perhaps because its retention period has passed.');
      });
    },
  };
}
