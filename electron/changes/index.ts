import { randomUUID } from 'node:crypto';
import { messageOf } from '#shared/failure';
import type { Foundation } from '../foundation';
import { markForErasing } from '../store/erasure';
import { createCommands } from './commands';
import { isHeld, marksWithOpenSteps, takeMark } from './marks';
import { whyNoUndo } from './reach';
import { createRecorder, createWriteTurns, notBegun, type OpenRecorder, type Recorder, type Shared } from './recorder';
import { isSweepDue } from './sweep';
import { settleWrites } from './write-rows';
import type { Defer } from './writes';

export type { EndStep, Recorder } from './recorder';

/** A longer wait with no word of why looks like a hang. */
const SILENCE_MS = 1_500;

/** Records what runs do to their folders. `records.ts` reads that. */
export interface ChangeLog {
  /** It costs nothing until a step begins. Close it when the run is let go. */
  recorderFor(runId: string, defer: Defer): Recorder;
  /** Completes the records of steps whose process has died. Await it before reading. */
  settle(): Promise<void>;
  /** The same for a reader that can do without, and must neither wait for the database nor fail. */
  settleIfFree(): Promise<void>;
  close(): Promise<void>;
}

export function createChangeLog({ home, db, events }: Pick<Foundation, 'home' | 'db' | 'events'>): ChangeLog {
  const store = { home, db };
  const host = randomUUID();
  const shared: Shared = { ...store, host, commands: createCommands(store), writeTurns: createWriteTurns() };
  const closing = new Set<Promise<void>>();
  let settling: Promise<void> | undefined;
  let marks = 0;
  const newId = (): string => `${host}-${++marks}`;

  const deadMarks = (): string[] => marksWithOpenSteps(store).filter((id) => !isHeld(home, id));

  async function settleAll(dead: string[]): Promise<void> {
    const mark = takeMark(store, newId());
    try {
      // Writes first, since a command's changes are what is left once theirs are known.
      for (const id of dead) await settleWrites(store, id);
      for (const id of dead) await shared.commands.settle(id);
    } finally {
      mark.release();
    }
    events.changed('runs');
  }

  async function settle(): Promise<void> {
    while (settling) await settling;
    const dead = deadMarks();
    if (dead.length === 0) return;
    settling = settleAll(dead).finally(() => (settling = undefined));
    await settling;
  }

  function recorderFor(runId: string, defer: Defer): Recorder {
    let recorder: Promise<OpenRecorder> | undefined;

    async function start(): Promise<OpenRecorder> {
      // Another run's loose ends are no reason to stop this one.
      await settle().catch(report);
      try {
        return createRecorder(shared, newId(), runId, defer);
      } catch (error) {
        recorder = undefined;
        throw notBegun(error);
      }
    }

    const tellOfCopying = (folder: string): void => events.emit({ kind: 'copying', id: runId, folder });

    async function close(): Promise<void> {
      if (!recorder) return;
      await (await recorder).close();
      // A deletion may have had to wait for this recorder.
      if (!isSweepDue(db)) return;
      markForErasing(db);
      events.changed('runs');
    }

    return {
      // Whatever keeps it from looking also stops the call, and is told then.
      whyNoUndo: (touches) => whyNoUndo(db, touches).catch(() => undefined),
      async begin(touches, ...step) {
        recorder ??= start();
        const telling = touches.kind === 'command' ? setTimeout(tellOfCopying, SILENCE_MS, touches.folder) : undefined;
        return recorder.then(({ begin }) => begin(touches, ...step)).finally(() => clearTimeout(telling));
      },
      close() {
        const closed: Promise<void> = close()
          .catch(report)
          .finally(() => closing.delete(closed));
        closing.add(closed);
        return closed;
      },
    };
  }

  return {
    recorderFor,
    settle,
    async settleIfFree() {
      if (deadMarks().length > 0 && db.isFree()) await settle().catch(report);
    },
    close: async () => void (await Promise.allSettled([...closing, settling])),
  };
}

const report = (error: unknown): void =>
  console.error(`Repertoire could not record a run's changes. ${messageOf(error)}`);
