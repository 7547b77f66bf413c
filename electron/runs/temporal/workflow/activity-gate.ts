import { condition, proxyLocalActivities, sleep, workflowInfo } from '@temporalio/workflow';
import { Failure } from '#shared/failure';
import type { Answer, LocalActivities } from '../activities';
import { sizeOf } from '../packing';
import { INLINE } from '../protocol';

/** With this least weight, far fewer activities are ever pending than the 2,000 that Temporal allows. */
const LEAST_BYTES = 4_096;

export const local = proxyLocalActivities<LocalActivities>({
  startToCloseTimeout: '1 day',
  retry: { maximumAttempts: 5 },
  // One fails when its worker stops, so the next attempt must go by way of the server.
  localRetryThreshold: 1,
  cancellationType: 'TRY_CANCEL',
});

/** All activities pass through here, so that what one workflow task sends to the server fits in one request. */
export interface ActivityGate {
  readonly idle: boolean;
  /** Starts `activity` once there is room for its arguments. */
  send<Result>(bytes: number, activity: () => Promise<Result>): Promise<Result>;
  /** The same for a local activity. Throws the failure that it answers with. */
  ask<Value>(bytes: number, activity: () => Promise<Answer<Value>>): Promise<Value>;
  /** While it is closed, nothing starts. */
  setClosed(closed: boolean): void;
}

export function createActivityGate(): ActivityGate {
  let closed = false;
  let inFlight = 0;
  let answered = { task: 0, bytes: 0 };

  async function send<Result>(bytes: number, activity: () => Promise<Result>): Promise<Result> {
    const weight = Math.max(LEAST_BYTES, Math.min(bytes, INLINE.valueBytes));
    const hasRoom = (): boolean => !closed && inFlight + weight <= INLINE.startBytes;
    while (!hasRoom()) await condition(hasRoom);
    inFlight += weight;
    try {
      return await activity();
    } finally {
      inFlight -= weight;
    }
  }

  /** Answers of local activities pile up until their workflow task ends, which a timer brings about. */
  async function account(answer: unknown): Promise<void> {
    const task = workflowInfo().historyLength;
    const bytes = Math.max(LEAST_BYTES, sizeOf(answer)) + (answered.task === task ? answered.bytes : 0);
    answered = { task, bytes };
    if (bytes > INLINE.startBytes) await sleep(1);
  }

  return {
    get idle() {
      return inFlight === 0;
    },
    send,
    ask: (bytes, activity) =>
      send(bytes, async () => {
        const answer = await activity();
        await account(answer);
        if ('failure' in answer) throw Failure.from(answer.failure);
        return answer.value;
      }),
    setClosed(value) {
      closed = value;
    },
  };
}
