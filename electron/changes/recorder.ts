// Records the steps of one run, for as long as one process drives it.
import { Failure, isFailure, messageOf } from '#shared/failure';
import { isWithin } from '../base/paths';
import type { Commands } from './commands';
import type { Store } from './copies';
import { takeMark } from './marks';
import { pathsOfMove } from './reach';
import { addGap } from './records';
import { statsAt } from './state';
import type { Touches } from './touches';
import { createTurns, type TurnOf } from './turns';
import { createWrites, type Defer } from './writes';

/** Completes a step's record, and gives a warning if it could not. A second call gives the same. */
export type EndStep = () => Promise<string | undefined>;

export interface Recorder {
  /** A sentence, when some of what a call may change is past the limits. */
  whyNoUndo(touches: Touches): Promise<string | undefined>;
  /** Await it before the step's intent is committed. It rejects when what the step may change cannot be copied. */
  begin(touches: Touches, stepKey: string, signal: AbortSignal): Promise<EndStep>;
  /** Waits for the steps that are open. */
  close(): Promise<void>;
}

export type OpenRecorder = Pick<Recorder, 'begin' | 'close'>;

/** What the recorders of one process share. `host` starts the id of each. */
export type Shared = Store & { host: string; commands: Commands; writeTurns: TurnOf };

export const createWriteTurns = (): TurnOf => createTurns((a, b) => isWithin(a, b) || isWithin(b, a));

export function createRecorder(shared: Shared, id: string, runId: string, defer: Defer): OpenRecorder {
  const { db, host, commands, writeTurns } = shared;
  const mark = takeMark(shared, id);
  const writes = createWrites(shared, { runId, recorder: id, host }, defer);
  const steps = new Set<Promise<void>>();

  async function beginMove(stepKey: string, from: string, to: string): Promise<() => Promise<void>> {
    const carried = await pathsOfMove(from, to);
    const end = await writes.begin(stepKey, { kind: 'write', paths: carried?.paths ?? [] });
    return () => {
      const hasMoved = !statsAt(from);
      if (hasMoved && !carried) defer(() => addGap(db, runId, 'large_move', from));
      if (hasMoved) for (const path of carried?.leftOut ?? []) defer(() => addGap(db, runId, 'left_out', path));
      return end();
    };
  }

  async function open(touches: Touches, stepKey: string, signal: AbortSignal): Promise<() => Promise<void>> {
    if (touches.kind === 'command') return commands.begin({ ...touches, runId, stepKey, recorder: id }, signal);
    const leave = await writeTurns(touches.kind === 'move' ? [touches.from, touches.to] : touches.paths);
    try {
      const end = await (touches.kind === 'move'
        ? beginMove(stepKey, touches.from, touches.to)
        : writes.begin(stepKey, touches));
      return () => Promise.resolve().then(end).finally(leave);
    } catch (error) {
      leave();
      throw error;
    }
  }

  return {
    async begin(touches, stepKey, signal) {
      let over = (): void => {};
      const step = new Promise<void>((resolve) => (over = resolve)).then(() => void steps.delete(step));
      steps.add(step);
      const end = await open(touches, stepKey, signal).catch((error) => {
        over();
        throw notBegun(error);
      });
      let ended: ReturnType<EndStep> | undefined;
      const warn = (error: unknown): string => `Its changes may not be recorded whole. ${messageOf(error)}`;
      return () =>
        (ended ??= end()
          .then(() => undefined, warn)
          .finally(over));
    },
    async close() {
      await Promise.all(steps);
      await writes.sync().finally(mark.release);
    },
  };
}

export const notBegun = (error: unknown): Failure =>
  new Failure(
    isFailure(error, 'busy') ? 'busy' : 'storage',
    `Nothing was done, because what it may change could not be copied for undo. ${messageOf(error)}`,
  );
