import { CancellationScope, isCancellation } from '@temporalio/workflow';
import { digestOf } from '#shared/digest';
import { Failure, toFailureRecord } from '#shared/failure';
import type { CodePort } from '#shared/formats/format';
import type { Json } from '#shared/json';
import { stopFailure } from '../../core/calls/call';
import type { Answer, CodeHistory, CodeTurn } from '../activities';
import { packSnapshot } from '../packing';
import type { CodeReply } from '../protocol';
import { type ActivityGate, local } from './activity-gate';
import type { WorkflowState } from './state';
import { timer } from './timer';

/** How long a cancelled program may go on. It learns of the cancel from its next call. */
const CANCEL_GRACE_MS = 2_000;

const POSITION_CHARACTERS = 16;

const STOPPED: CodeReply = { fault: toFailureRecord(stopFailure('cancelled')), printed: '' };

/** A process cannot outlive its worker, so each turn is an activity that can bring the program back by replay. */
export function createCodePort({ unmirrored }: WorkflowState, gate: ActivityGate, runId: string): CodePort {
  return {
    async start({ snapshot, unconfined }, input) {
      // These outlive the workflow's history, so that a fresh one asks no worker for what is already known.
      unmirrored.codeReplies[runId] ??= [];
      const replies = unmirrored.codeReplies[runId];
      const turns: CodeHistory['turns'] = [];
      const stop = new CancellationScope();
      let pending: Json[] = [];
      let position = runId;
      let lastReply: CodeReply | undefined;
      let receiving: Promise<CodeReply> | undefined;
      let callOffStop = (): void => {};

      const stoppably = <Value>(activity: () => Promise<Answer<Value>>): Promise<Value> =>
        gate.ask(0, () => stop.run(activity));

      function replay(turn: CodeTurn): Promise<CodeReply> {
        const [packed, bytes] = packSnapshot(snapshot);
        return stoppably(() => local.replayCode(turn, { snapshot: packed, input, unconfined, turns }, bytes));
      }

      async function askWorker(turn: CodeTurn): Promise<CodeReply> {
        try {
          return (turns.length > 0 && (await stoppably(() => local.continueCode(turn)))) || (await replay(turn));
        } catch (error) {
          return isCancellation(error) ? STOPPED : { fault: toFailureRecord(error), printed: '' };
        }
      }

      async function take(closing: boolean): Promise<CodeReply> {
        if (lastReply) return lastReply;
        const turn = { from: position, to: digestOf([position, pending]), send: pending, closing };
        [position, pending] = [turn.to, []];
        const to = turn.to.slice(-POSITION_CHARACTERS);
        // A replay passes over the steps that have finished, and from there on the program is told other things.
        if ((replies[turns.length]?.to ?? to) !== to) replies.length = turns.length;
        const reply = replies[turns.length] ?? (await askWorker(turn));
        replies[turns.length] = { ...reply, to };
        turns.push({ send: turn.send, reply });
        if (reply.printed !== undefined) lastReply = reply;
        return reply;
      }

      return {
        send: (message) => void pending.push(message),
        async receive() {
          receiving = take(false);
          const { message = null, fault } = await receiving;
          receiving = undefined;
          if (fault) throw Failure.from(fault);
          return message;
        },
        cancel() {
          callOffStop = timer(CANCEL_GRACE_MS, () => stop.cancel());
        },
        async close() {
          if (receiving) stop.cancel();
          const { printed = '' } = await (receiving ?? take(true));
          callOffStop();
          return printed;
        },
      };
    },
  };
}
