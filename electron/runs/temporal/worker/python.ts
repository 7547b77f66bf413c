import { Context } from '@temporalio/activity';
import { toFailureRecord } from '#shared/failure';
import type { PythonPort, PythonProcess } from '#shared/formats/python/port';
import { canonicalJson } from '#shared/json';
import { stopFailure } from '../../core/calls/call';
import { diverged } from '../../core/session';
import type { LocalActivities, PythonTurn } from '../activities';
import { fileReader } from '../packing';
import type { Utterance } from '../protocol';
import { answer, type Post } from './post';

/** Processes that wait for a result are kept, within these bounds, to spare their next turn the replay. */
const KEPT = 32;
const IDLE_MS = 60_000;

const WHAT = 'A value from the program';

export interface PythonTurns {
  activities(post: Post): Pick<LocalActivities, 'continuePython' | 'replayPython'>;
  close(): Promise<void>;
}

export function createPythonTurns(python: Pick<PythonPort, 'start'>): PythonTurns {
  /** By all that each has been sent, the longest idle first. */
  const kept = new Map<string, { process: PythonProcess; timer: NodeJS.Timeout }>();
  const closing = new AbortController();

  function claim(state: string): PythonProcess | undefined {
    const found = kept.get(state);
    kept.delete(state);
    clearTimeout(found?.timer);
    return found?.process;
  }

  const discard = async (state: string): Promise<unknown> => claim(state)?.close();

  function keep(state: string, process: PythonProcess): void {
    void discard(state);
    kept.set(state, { process, timer: setTimeout(discard, IDLE_MS, state) });
    for (const oldest of [...kept.keys()].slice(0, -KEPT)) void discard(oldest);
  }

  /** A turn that was stopped from outside says nothing about the program, so it throws and may be tried again. */
  async function take(process: PythonProcess, turn: PythonTurn, catchUp?: () => Promise<void>): Promise<Utterance> {
    const { cancellationSignal } = Context.current();
    cancellationSignal.addEventListener('abort', process.close);
    try {
      cancellationSignal.throwIfAborted();
      await catchUp?.();
      for (const message of turn.send) process.send(message);
      if (turn.closing) return { printed: await process.close() };
      const message = await process.receive();
      keep(turn.to, process);
      return { message };
    } catch (error) {
      const printed = await process.close();
      if (cancellationSignal.aborted) throw stopFailure('dropped');
      return { fault: toFailureRecord(error), printed };
    } finally {
      cancellationSignal.removeEventListener('abort', process.close);
    }
  }

  return {
    activities: (post) => ({
      continuePython: (turn) =>
        answer(post, WHAT, async () => {
          const process = claim(turn.from);
          return process ? take(process, turn) : null;
        }),

      replayPython: (turn, { name, children, files, unconfined, turns }, bytes) =>
        answer(post, WHAT, async () => {
          const bundle = { name, children, files: fileReader(bytes)(files) };
          const options = { signal: AbortSignal.any([closing.signal]), unconfined: unconfined && post.unconfined };
          const process = await python.start(bundle, options);
          return take(process, turn, async () => {
            for (const [index, { send, said }] of turns.entries()) {
              for (const message of send) process.send(message);
              if (canonicalJson(await process.receive()) === canonicalJson(said.message ?? null)) continue;
              throw diverged(`its call number ${index + 1} is not what the history records`);
            }
          });
        }),
    }),
    async close() {
      await Promise.all([...kept.keys()].map(discard));
      closing.abort();
    },
  };
}
