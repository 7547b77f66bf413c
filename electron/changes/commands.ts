// A command does not say what it writes, so its folder is looked at when it begins and when it ends. What differs between
// two looks is the work of the commands that were under way, or else of nobody that is recorded.
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { syncParents } from '../base/durable';
import { createPace } from '../base/pace';
import { isWithin } from '../base/paths';
import { toColumn } from '../store/columns';
import { absorb } from './absorb';
import type { Command, Suspects } from './attribution';
import type { Store } from './copies';
import { type Image, loadRoot } from './image';
import { holding, lockOf, notUndoing } from './locks';
import { isHeld, latenessAfter } from './marks';
import { lacksRoom } from './reach';
import { addGap, type StepAddress } from './records';
import { survey } from './survey';
import { createTurns } from './turns';

const CACHED_IMAGES = 4;

export type NewCommand = StepAddress & { folder: string; hidden: string[]; recorder: string };

export interface Commands {
  /** Resolves once the folder's state is durable, with the function to call when the command has ended. */
  begin(command: NewCommand, signal: AbortSignal): Promise<() => Promise<void>>;
  /** Ends the commands of a recorder that has died. */
  settle(recorder: string): Promise<void>;
}

type ImageRow = { id: number; version: number; hidden: string; seenAt: number; seenChange: number };

/** One in a folder that is past the limits is not recorded, and is known only as a rival of others. */
type Opened = { id: number; isRecorded: boolean };

type Look = { opening?: NewCommand; closing?: number; signal?: AbortSignal };

const COMMAND = 'id, run_id AS runId, step_key AS stepKey, folder, recorder, began_at AS beganAt';

/** A write that is under way may or may not be seen by a walk that begins now. */
const SEEN_CHANGE = `SELECT coalesce(
  (SELECT min(id) - 1 FROM changes INDEXED BY open_changes WHERE recorder IS NOT NULL), (SELECT max(id) FROM changes), 0) AS id`;

export function createCommands(store: Store): Commands {
  const { home, db } = store;
  const cached = new Map<string, Image>();
  const turnOf = createTurns((a, b) => a === b);

  function insert({ runId, stepKey, folder, recorder }: NewCommand, isRecorded: boolean, time: number): number {
    const sql = `INSERT INTO commands (run_id, step_key, folder, is_recorded, recorder, began_at)
      VALUES (?, ?, ?, ?, ?, ?) RETURNING id`;
    return (db.get(sql, runId, toColumn(stepKey), folder, +isRecorded, recorder, time) as { id: number }).id;
  }

  function end(id: number): void {
    db.run('UPDATE commands SET ended_at = ? WHERE id = ?', Date.now(), id);
    db.run(`DELETE FROM commands WHERE ended_at < coalesce(
      (SELECT min(began_at) FROM commands WHERE ended_at IS NULL), ended_at + 1)`);
  }

  function openIn(folder: string): Command[] {
    return db
      .all<Command>(`SELECT ${COMMAND} FROM commands WHERE folder = ? AND is_recorded AND ended_at IS NULL`, folder)
      .map((each) => (isHeld(home, each.recorder) ? each : { ...each, lateness: latenessAfter(home, each.recorder) }));
  }

  const rivalsOf = (folder: string, since: number): Suspects['rivals'] =>
    db.all(
      `SELECT ${COMMAND} FROM commands WHERE (folder != ? OR NOT is_recorded) AND coalesce(ended_at, ?2) >= ?2`,
      ...[folder, since],
    );

  const imageRow = (folder: string): ImageRow | undefined =>
    db.get(
      'SELECT id, version, hidden, seen_at AS seenAt, seen_change AS seenChange FROM images WHERE folder = ?',
      folder,
    );

  /** Gives the command that it opened. */
  async function lookAt(folder: string, { opening, closing, signal }: Look): Promise<Opened | undefined> {
    const pace = createPace();
    const commands = openIn(folder);
    if (!opening && commands.length === 0) return undefined;
    if (opening && !imageRow(folder))
      db.run('INSERT INTO images (folder, run_id) VALUES (?, ?)', folder, opening.runId);
    const row = imageRow(folder) as ImageRow;
    const { id, version } = row;
    const known = cached.get(folder);
    cached.delete(folder);
    const isCurrent = known?.id === id && known.version === version;
    const image = isCurrent ? known : { id, version, root: await loadRoot(db, id, folder, pace) };

    const [since, seen] = [Date.now(), db.get(SEEN_CHANGE) as { id: number }];
    // What came into sight in the middle of a command would pass for its work.
    const stillHidden: string[] = commands.length > 0 ? JSON.parse(row.hidden) : [];
    const hidden = [...new Set([...stillHidden, ...(opening?.hidden ?? [])])].filter((path) => isWithin(folder, path));
    const found = await survey(image.root, { hidden, isMidCommand: commands.length > 0, pace });
    const excess = found.excess ?? (lacksRoom(db, found) ? 'no_space' : undefined);
    if (opening && excess && commands.length === 0) {
      return db.transaction(() => {
        addGap(db, opening.runId, excess);
        return { id: insert(opening, false, since), isRecorded: false };
      });
    }

    const suspects = { commands, rivals: rivalsOf(folder, row.seenAt), seenChange: row.seenChange };
    const fault = await absorb(store, image, found, { suspects, since, needsCopies: !!opening, signal, pace });
    const opened = db.transaction(() => {
      const sql =
        'UPDATE images SET seen_at = ?, seen_change = ?, hidden = ?, run_id = coalesce(?, run_id) WHERE id = ?';
      db.run(sql, since, seen.id, toColumn(hidden), opening?.runId ?? null, id);
      if (found.hasGone) for (const { runId } of commands) addGap(db, runId, 'folder_gone');
      for (const command of commands) if (command.lateness || command.id === closing) end(command.id);
      return opening && { id: insert(opening, true, since), isRecorded: true };
    });
    cached.set(folder, image);
    for (const old of [...cached.keys()].slice(0, -CACHED_IMAGES)) cached.delete(old);
    if (fault) throw fault;
    return opened;
  }

  /** Without its lock, someone has cleared the folder of copies, and the image would promise what is not there. */
  function forget(folder: string): void {
    if (!imageRow(folder)) return;
    db.transaction(() => {
      for (const { id, runId } of openIn(folder)) {
        addGap(db, runId, 'lost');
        end(id);
      }
      db.run('DELETE FROM images WHERE folder = ?', folder);
    });
  }

  /** One look at a time, across processes. */
  async function inTurn(folder: string, look: Look): Promise<Opened | undefined> {
    const leave = await turnOf([folder]);
    try {
      const lock = lockOf(home, folder);
      const isNew = !existsSync(lock.path);
      if (isNew) forget(folder);
      const work = async (): Promise<Opened | undefined> => {
        if (isNew) await syncParents([lock.path, dirname(lock.path)]);
        look.signal?.throwIfAborted();
        return lookAt(folder, look);
      };
      return await holding(lock, work, look.signal);
    } finally {
      leave();
    }
  }

  const close = async ({ id, isRecorded }: Opened, folder: string): Promise<void> =>
    void (isRecorded ? await inTurn(folder, { closing: id }) : db.transaction(() => end(id)));

  return {
    async begin(command, signal) {
      const open = (): Promise<Opened | undefined> => inTurn(command.folder, { opening: command, signal });
      const opened = (await holding(notUndoing(home), open, signal)) as Opened;
      return () => close(opened, command.folder);
    },
    async settle(recorder) {
      const sql = 'SELECT id, folder, is_recorded AS isRecorded FROM commands WHERE recorder = ? AND ended_at IS NULL';
      for (const each of db.all<Opened & { folder: string }>(sql, recorder)) await close(each, each.folder);
    },
  };
}
