// A tool that writes names its paths, so only those are looked at. Its rows go out with the journal's own commits.
import type { Hash } from 'node:crypto';
import type { Stats } from 'node:fs';
import { dirname } from 'node:path';
import type { PathState } from '#shared/contract/changes';
import { LIMITS } from '#shared/limits';
import { createPace } from '../base/pace';
import { fromColumn, toColumn } from '../store/columns';
import type { Database } from '../store/database';
import { verdictOn } from './attribution';
import { bytesAt, type Copy, createPacker, findCopy, type Store, saveCopy } from './copies';
import { matches, stampOf } from './image';
import { latenessAfter } from './marks';
import { addGap, type StepAddress, stateColumn, stateIn } from './records';
import { hashOf, isSameState, look, modeOf, readFrom, statsAt } from './state';

/** Stores something with the journal's next commit. */
export type Defer = (write: () => unknown) => void;

/** What is needed to copy only the new end of a file that a run appends to. */
type Growing = { hash: Hash; copy: Copy; stats: Stats };

/** How a run left a path. */
type Left = { state: PathState | null; growing?: Growing };

type Before = Left & { needsSync?: boolean };

export interface Writes {
  /** Call it before the step's intent is committed. Gives the function to call when the step has ended. */
  begin(stepKey: string, paths: string[], appends: boolean): Promise<() => Promise<void>>;
  /** Makes the copies of what was written durable. */
  sync(): Promise<void>;
}

/** `host` starts the ids of all this process's marks. */
type Writer = Pick<StepAddress, 'runId'> & { recorder: string; host: string; defer: Defer };

/** The folders that a write to this path would have to make. */
function missingAbove(path: string): string[] {
  const parent = dirname(path);
  return parent === path || statsAt(parent) ? [] : [...missingAbove(parent), parent];
}

const lastChange = (db: Database): number =>
  db.get<{ id: number | null }>('SELECT max(id) AS id FROM changes')?.id ?? 0;

/** Writes take turns within a process. Those of two processes that meet at a path name each other. */
function markRivals(db: Database, { runId, host }: Writer, path: string, since: number): string[] {
  const rivals = db.all<{ id: number; runId: string; mayBeOf: string | null }>(
    `SELECT id, run_id AS runId, may_be_of AS mayBeOf FROM changes INDEXED BY open_changes
       WHERE recorder IS NOT NULL AND id <= ?2 AND path = ?1 AND instr(recorder, ?3) != 1
     UNION ALL SELECT id, run_id, may_be_of FROM changes WHERE id > ?2 AND path = ?1 AND NOT by_command`,
    ...[path, since, host],
  );
  for (const { id, mayBeOf } of rivals) {
    db.run(
      'UPDATE changes SET may_be_of = ? WHERE id = ?',
      toColumn([...(fromColumn<string[]>(mayBeOf) ?? []), runId]),
      id,
    );
  }
  return rivals.map((rival) => rival.runId);
}

type OpenRow = { recorder: string; path: string; before: PathState | null };

/** A recorder has at most one write under way at a path. */
function complete(db: Database, { recorder, path, before }: OpenRow, after: PathState | null, isLate = false): void {
  const where = 'WHERE recorder = ?1 AND path = ?2';
  if (isSameState(before, after)) db.run(`DELETE FROM changes ${where}`, recorder, path);
  else
    db.run(
      `UPDATE changes SET after = ?3, after_stop = ?4, recorder = NULL ${where}`,
      recorder,
      path,
      stateColumn(after),
      +isLate,
    );
}

export function createWrites(store: Store, writer: Writer): Writes {
  const { db } = store;
  const { runId, recorder, defer } = writer;
  const pace = createPace();
  const packer = createPacker(store, pace);
  const left = new Map<string, Left>();
  const save = (copy?: Copy): void => copy && defer(() => saveCopy(db, copy));

  async function stateBefore(path: string, appends: boolean): Promise<Before> {
    const [stats, last] = [statsAt(path), left.get(path)];
    // An edit that this misses makes the next digest wrong, and undo then leaves the file alone.
    if (appends && stats && last?.growing && matches(stampOf(last.growing.stats), stats)) return last;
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
  async function extended(path: string, stats: Stats, earlier: Growing): Promise<Left | undefined> {
    const { ino, size } = stats;
    if (ino !== earlier.stats.ino || size <= earlier.copy.size || size > LIMITS.undoFileBytes) return undefined;
    const tail = await readFrom(path, earlier.copy.size, pace);
    const hash = await hashOf(tail, pace, earlier.hash.copy());
    const digest = hash.copy().digest('hex');
    let copy = await packer.extend(earlier.copy, digest, tail);
    if (!copy) {
      const start = await bytesAt(store.home, earlier.copy, pace);
      if (start?.length !== earlier.copy.size) return undefined;
      copy = await packer.add(digest, Buffer.concat([start, tail]), { growing: true });
    }
    // An earlier copy of the same bytes may be durable, which this one is not yet.
    defer(() => saveCopy(db, copy, { replace: false }));
    return { state: { kind: 'file', digest, size: copy.size, mode: modeOf(stats) }, growing: { hash, copy, stats } };
  }

  /** `onFault` takes what kept the copy from being made. */
  async function stateAfter(
    path: string,
    before: Left,
    appends: boolean,
    onFault: (error: unknown) => undefined,
  ): Promise<Left> {
    const stats = statsAt(path);
    const grown = stats && before.growing && (await extended(path, stats, before.growing).catch(() => undefined));
    if (grown) return grown;
    const { state = null, bytes } = (await look(path, pace, stats)) ?? {};
    if (state?.kind === 'file' && bytes)
      save(await packer.keep(state.digest, bytes, { growing: appends }).catch(onFault));
    return { state };
  }

  function open(stepKey: string, path: string, before: PathState | null, since: number): void {
    const rivals = markRivals(db, writer, path, since);
    const sql = 'INSERT INTO changes (run_id, step_key, path, before, recorder, may_be_of) VALUES (?, ?, ?, ?, ?, ?)';
    const mayBeOf = toColumn(rivals.length > 0 ? rivals : undefined);
    db.run(sql, runId, toColumn(stepKey), path, stateColumn(before), recorder, mayBeOf);
  }

  return {
    sync: packer.sync,
    async begin(stepKey, named, appends) {
      const since = lastChange(db);
      const rows: { path: string; before: Before }[] = [];
      for (const path of new Set(named.flatMap((each) => [...missingAbove(each), each]))) {
        rows.push({ path, before: await stateBefore(path, appends) });
      }
      if (rows.some(({ before }) => before.needsSync)) await packer.sync();
      for (const row of rows) defer(() => open(stepKey, row.path, row.before.state, since));

      return async () => {
        let fault: unknown;
        const onFault = (error: unknown): undefined => {
          fault ??= error;
        };
        for (const row of rows) {
          const after = await stateAfter(row.path, row.before, appends, onFault);
          left.set(row.path, after);
          defer(() => complete(db, { recorder, path: row.path, before: row.before.state }, after.state));
        }
        if (!fault) return;
        defer(() => addGap(db, runId, 'no_room'));
        throw fault;
      };
    },
  };
}

/** Completes the writes of a recorder that has died, from what is there now. */
export async function settleWrites(store: Store, recorder: string): Promise<void> {
  const { home, db } = store;
  const pace = createPace();
  const packer = createPacker(store, pace);
  const lateness = latenessAfter(home, recorder);
  const completions: (() => void)[] = [];
  const rows = db.all<{ id: number; runId: string; path: string; before: string | null }>(
    'SELECT id, run_id AS runId, path, before FROM changes WHERE recorder = ?',
    recorder,
  );
  for (const { id, runId, path, ...row } of rows) {
    const before = stateIn(row.before);
    const { state = null, stats, bytes } = (await look(path, pace)) ?? {};
    const verdict = isSameState(before, state) ? 'in_time' : verdictOn(stats, lateness);
    const isOwn = verdict !== 'too_late';
    // Without room for the copy, the change is still worth knowing.
    const copy =
      isOwn && state?.kind === 'file' && bytes && (await packer.keep(state.digest, bytes).catch(() => undefined));
    completions.push(() => {
      if (!db.get('SELECT 1 FROM changes WHERE id = ? AND recorder = ?', id, recorder)) return;
      if (copy) saveCopy(db, copy);
      if (!isOwn) addGap(db, runId, 'after_stop', path);
      complete(db, { recorder, path, before }, isOwn ? state : before, verdict === 'doubtful');
    });
  }
  if (rows.length === 0) return;
  await packer.sync();
  db.transaction(() => {
    for (const completion of completions) completion();
  });
}
