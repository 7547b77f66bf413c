import { CancellationScope, isCancellation } from '@temporalio/workflow';
import { Failure, toFailureRecord } from '#shared/failure';
import type { Bundle, PythonPort, PythonProcess } from '#shared/formats/python/port';
import type { Json } from '#shared/json';
import { stopFailure } from '../../core/calls/call';
import { digestOf } from '../../values';
import type { PythonPast, PythonTurn } from '../activities';
import { indexOf, joinFiles } from '../packing';
import type { Utterance } from '../protocol';
import { timer } from './timer';
import { local, type Traffic } from './traffic';

/** How long a cancelled program may go on. It learns of the cancel from its next call. */
const CANCEL_GRACE_MS = 2_000;

const STOPPED: Utterance = { fault: toFailureRecord(stopFailure('cancelled')), printed: '' };

const notInWorkflow = (): never => {
  throw new Error('A workflow only drives programs that a worker has already validated.');
};

/** `said` is all that the run's process has said so far. It grows, and outlives the workflow's history. */
export function createPythonPort(traffic: Traffic, runId: string, said: Utterance[]): PythonPort {
  return {
    outline: notInWorkflow,
    test: notInWorkflow,
    start: async (bundle, { unconfined }) => converse(bundle, unconfined),
  };

  /** A process cannot outlive its worker, so each turn is an activity that can bring the program back by replay. */
  function converse({ files, ...bundle }: Bundle, unconfined: boolean): PythonProcess {
    const turns: PythonPast['turns'] = [];
    const stop = new CancellationScope();
    let pending: Json[] = [];
    let state = runId;
    let end: Utterance | undefined;
    let callOffStop = (): void => {};

    async function ask(turn: PythonTurn): Promise<Utterance> {
      const stoppable =
        <Result>(activity: () => Promise<Result>) =>
        () =>
          stop.run(activity);
      const past = { ...bundle, files: indexOf(files), unconfined, turns };
      try {
        const next =
          turns.length > 0
            ? await traffic.ask(
                0,
                stoppable(() => local.continuePython(turn)),
              )
            : null;
        return (
          next ??
          (await traffic.ask(
            0,
            stoppable(() => local.replayPython(turn, past, joinFiles(files))),
          ))
        );
      } catch (error) {
        return isCancellation(error) ? STOPPED : { fault: toFailureRecord(error), printed: '' };
      }
    }

    async function take(closing: boolean): Promise<Utterance> {
      if (end) return end;
      const turn = { from: state, to: digestOf([state, pending]), send: pending, closing };
      [state, pending] = [turn.to, []];
      const utterance = said[turns.length] ?? (await ask(turn));
      said[turns.length] = utterance;
      turns.push({ send: turn.send, said: utterance });
      if (utterance.printed !== undefined) end = utterance;
      return utterance;
    }

    return {
      send: (message) => void pending.push(message),
      async receive() {
        const { message = null, fault } = await take(false);
        if (fault) throw Failure.from(fault);
        return message;
      },
      cancel() {
        callOffStop = timer(CANCEL_GRACE_MS, () => stop.cancel());
      },
      async close() {
        const { printed = '' } = await take(true);
        callOffStop();
        return printed;
      },
    };
  }
}
