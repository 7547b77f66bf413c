import { freemem, totalmem } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { Failure } from '#shared/failure';
import type { Sandbox, Turn } from './sandbox';
import type { Release, TakeSlot } from './slots';

/** Neither another process's slot nor memory announces that it is free. */
const RETRY_MS = 100;
const PATIENCE_MS = 10_000;
/** A command that polls is caught awake now and then, but seldom this many times in a row. */
const BUSY_LOOKS = 3;

/** Only Linux tells how much it could free. macOS counts its file cache as used, and so always seems short. */
const linuxIsShort = (): boolean => process.platform === 'linux' && freemem() < Math.min(totalmem() / 10, 2 ** 30);

interface QueueOptions {
  width: number;
  takeSlot: TakeSlot;
  isMemoryShort?: () => boolean;
  patienceMs?: number;
}

/**
 * Commands start in order of arrival, each when there is a slot and memory to spare. Commands may wait for each other,
 * so two rules keep the queue moving: only a busy command holds a slot, and while nothing else can start, one command
 * is let through every `patienceMs`.
 */
export function createQueue(options: QueueOptions): Sandbox['queue'] {
  const { width, takeSlot, isMemoryShort = linuxIsShort, patienceMs = PATIENCE_MS } = options;
  const line = pLimit(1);
  const busy = new Set<Turn>();
  let wake = (): void => {};

  async function freeSlot(): Promise<Release | undefined> {
    for (let index = 0; index < width; index++) {
      const slot = await takeSlot(String(index));
      if (slot) return slot;
    }
    return undefined;
  }

  /** The exception is itself a slot, so that processes do not each make their own. */
  async function makeException(): Promise<boolean> {
    const release = await takeSlot('exception');
    if (release) setTimeout(release, patienceMs).unref();
    return release !== undefined;
  }

  async function admit(signal: AbortSignal): Promise<Turn | undefined> {
    const since = performance.now();
    while (!signal.aborted) {
      const woken = new Promise<void>((resolve) => (wake = resolve));
      const isShort = isMemoryShort();
      const slot = isShort ? undefined : await freeSlot();
      if (slot) return openTurn(slot);
      // A busy command will give its memory back when it ends. Those that sleep may never.
      const isStuck = performance.now() - since >= patienceMs && !(isShort && busy.size > 0);
      if (isStuck && (await makeException())) return openTurn(undefined);
      await Promise.race([woken, sleep(RETRY_MS)]);
    }
    return undefined;
  }

  function openTurn(first: Release | undefined): Turn {
    let slot = first;
    let busyLooks = 0;
    let ended = false;

    function rest(): void {
      busyLooks = 0;
      busy.delete(turn);
      if (!slot) return;
      slot();
      slot = undefined;
      wake();
    }

    /** It runs on whether or not there is a slot, but takes the next one that comes free. */
    async function resume(): Promise<void> {
      busy.add(turn);
      const taken = slot ? undefined : await freeSlot();
      if (busy.has(turn) && !slot) slot = taken;
      else taken?.();
    }

    const turn: Turn = {
      onLook(isBusy) {
        if (!isBusy) rest();
        else if (!ended && ++busyLooks >= BUSY_LOOKS) void resume();
      },
      end() {
        ended = true;
        rest();
      },
    };
    busy.add(turn);
    return turn;
  }

  return (signal) =>
    new Promise((resolve, reject) => {
      const cancel = (): void => reject(new Failure('cancelled', 'The command was stopped before it began.'));
      if (signal.aborted) return cancel();
      signal.addEventListener('abort', cancel);
      line(async () => {
        const turn = await admit(signal);
        signal.removeEventListener('abort', cancel);
        if (turn && !signal.aborted) resolve(turn);
        else turn?.end();
      }).catch(reject);
    });
}
