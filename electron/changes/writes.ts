// A tool that writes names its paths, so only those are looked at. Its rows go out with the journal's own commits.
import type { Hash } from 'node:crypto';
import type { Stats } from 'node:fs';
import { dirname } from 'node:path';
import type { PathState } from '#shared/contract/changes';
import { LIMITS } from '#shared/limits';
import { createPace } from '../base/pace';
import { bytesAt, type Copy, createPacker, findCopy, type Store, saveCopy } from './copies';
import { matches, stampOf } from './image';
import { type Append, addGap } from './records';
import { hashOf, isSameState, look, modeOf, readFrom, statsAt } from './state';
import type { Touches } from './touches';
import { completeRow, lastChange, type OpenRow, openRow, passRow, type Writer } from './write-rows';

/** Stores something with the journal's next commit. */
export type Defer = (write: () => unknown) => void;

/** What is needed to copy only the new end of a file that a run appends to. */
type Growing = { hash: Hash; copy: Copy; stats: Stats };

/** How a run left a path. */
type Left = { state: PathState | null; growing?: Growing };

type Before = Left & { needsSync?: boolean };

type Named = Extract<Touches, { paths: string[] }>;

export interface Writes {
  /** Call it before the step's intent is committed. Gives the function to call when the step has ended. */
  begin(stepKey: string, touches: Named): Promise<() => Promise<void>>;
  /** Makes the copies of what was written durable. */
  sync(): Promise<void>;
}

/** One step's work on one path. `earlier` are the appends that had its row before it. */
type Write = { row: OpenRow; stepKey: string; from: Before; earlier: Append[]; isTakenOver?: boolean };

/** The row then still fits one page of the database. */
const APPENDS_PER_ROW = 15;

/** An edit that this misses makes the next digest wrong, and undo then leaves the file alone. */
const isAsLeft = ({ growing }: Left, stats?: Stats): boolean =>
  growing !== undefined && stats !== undefined && matches(stampOf(growing.stats), stats);

/** The folders that a write to this path would have to make. */
function missingAbove(path: string): string[] {
  const parent = dirname(path);
  return parent === path || statsAt(parent) ? [] : [...missingAbove(parent), parent];
}

export function createWrites(store: Store, writer: Writer, defer: Defer): Writes {
  const { db } = store;
  const { runId, recorder } = writer;
  const pace = createPace();
  const packer = createPacker(store, pace);
  const left = new Map<string, Left>();
  /** The writes that have ended, until their rows are completed. */
  const unstored = new Map<string, Write>();
  const save = (copy?: Copy): void => copy && defer(() => saveCopy(db, copy));

  async function stateBefore(path: string, appends: boolean): Promise<Before> {
    const [stats, last] = [statsAt(path), left.get(path)];
    if (appends && last && isAsLeft(last, stats)) return last;
    const { state = null, bytes } = (await look(path, pace, stats)) ?? {};
    if (state?.kind !== 'file' || !bytes || !stats) return { state };
    const fresh = await packer.keep(state.digest, bytes, { growing: appends });
    save(fresh);
    const copy = appends && (fresh ?? findCopy(db, state.digest));
    const growing = copy ? { hash: await hashOf(bytes, pace), copy, stats } : undefined;
    // Undo goes back to what was there before the run's first write, so its own work need not wait for the disk.
    return { state, growing, needsSync: !last || !isSameState(last.state, state) };
  }

  /** Copying all of a log for each new line would take time and room by the square of its length. */
  async function extended(path: string, stats: Stats, earlier: Growing, text?: string): Promise<Left | undefined> {
    const { ino, size } = stats;
    if (ino !== earlier.stats.ino || size <= earlier.copy.size || size > LIMITS.undoFileBytes) return undefined;
    const isAsTold = text !== undefined && Buffer.byteLength(text) === size - earlier.copy.size;
    const tail = isAsTold ? Buffer.from(text) : await readFrom(path, earlier.copy.size, pace);
    const hash = await hashOf(tail, pace, earlier.hash);
    const digest = hash.copy().digest('hex');
    let copy = await packer.extend(earlier.copy, digest, tail);
    if (!copy) {
      const start = await bytesAt(store.home, earlier.copy, pace);
      if (start?.length !== earlier.copy.size) return undefined;
      copy = await packer.add(digest, Buffer.concat([start, tail]), { growing: true });
    }
    return { state: { kind: 'file', digest, size: copy.size, mode: modeOf(stats) }, growing: { hash, copy, stats } };
  }

  /** `onFault` takes what kept the copy from being made. */
  async function stateAfter(
    { row: { path }, from: { growing } }: Write,
    touches: Named,
    onFault: (error: unknown) => undefined,
  ): Promise<Left> {
    const stats = statsAt(path);
    const appends = touches.kind === 'append';
    const grown =
      appends && stats && growing && (await extended(path, stats, growing, touches.text).catch(() => undefined));
    if (grown) return grown;
    const { state = null, bytes } = (await look(path, pace, stats)) ?? {};
    if (state?.kind === 'file' && bytes)
      save(await packer.keep(state.digest, bytes, { growing: appends }).catch(onFault));
    return { state };
  }

  /** An append straight after another takes over its row, while that is not yet completed. */
  function takeOver(stepKey: string, path: string): Write | undefined {
    const last = unstored.get(path);
    const [after, stats] = [left.get(path), last && statsAt(path)];
    if (!last || last.earlier.length >= APPENDS_PER_ROW || !after?.state || !isAsLeft(after, stats)) return undefined;
    unstored.delete(path);
    last.isTakenOver = true;
    const earlier: Append[] = [...last.earlier, [last.stepKey, after.state]];
    defer(() => passRow(db, last.row, stepKey, earlier));
    return { row: last.row, stepKey, from: after, earlier };
  }

  async function open(stepKey: string, named: string[], appends: boolean): Promise<Write[]> {
    const since = lastChange(db);
    const writes: Write[] = [];
    for (const path of new Set(named.flatMap((each) => [...missingAbove(each), each]))) {
      const from = await stateBefore(path, appends);
      writes.push({ row: { recorder, path, before: from.state }, stepKey, from, earlier: [] });
    }
    if (writes.some(({ from }) => from.needsSync)) await packer.sync();
    for (const { row } of writes) defer(() => openRow(db, writer, row, stepKey, since));
    return writes;
  }

  function complete(write: Write, after: Left): void {
    const { row } = write;
    left.set(row.path, after);
    unstored.set(row.path, write);
    defer(() => {
      if (write.isTakenOver) return;
      unstored.delete(row.path);
      // An earlier copy of the same bytes may be durable, which this one is not yet.
      if (after.growing) saveCopy(db, after.growing.copy, { replace: false });
      completeRow(db, row, after.state);
    });
  }

  return {
    sync: packer.sync,
    async begin(stepKey, touches) {
      const taken = touches.kind === 'append' && takeOver(stepKey, touches.paths[0]);
      const writes = taken ? [taken] : await open(stepKey, touches.paths, touches.kind === 'append');
      return async () => {
        let fault: unknown;
        const onFault = (error: unknown): undefined => {
          fault ??= error;
        };
        for (const write of writes) complete(write, await stateAfter(write, touches, onFault));
        if (!fault) return;
        defer(() => addGap(db, runId, 'no_room'));
        throw fault;
      };
    },
  };
}
