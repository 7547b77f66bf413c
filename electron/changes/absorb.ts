// Reads and copies what a survey found, and brings the image up to date with it.
import type { PathState } from '#shared/contract/changes';
import { LIMITS } from '#shared/limits';
import type { Pace } from '../base/pace';
import { attribute, type Difference, type Suspects } from './attribution';
import { type Copy, createPacker, type Store, saveCopy } from './copies';
import { type Entry, type Image, matches, type Seen, saveEntry, trustedStamp } from './image';
import { addGap, type GapReason } from './records';
import { isSameState, isUnread, look, type Sight, unreadFile } from './state';
import { strangersIn } from './strangers';
import { type Finding, type Survey, UNREADABLE } from './survey';
import { countStale } from './sweep';

/** Each batch is one commit, during which the window waits. */
const BATCH = 500;

export interface AbsorbOptions {
  suspects: Suspects;
  /** When the survey began. */
  since: number;
  /** A command is about to start, so a copy that cannot be made is an error, and not only a gap. */
  needsCopies: boolean;
  signal?: AbortSignal;
  pace: Pace;
}

type Batch = { entries: Entry[]; copies: Copy[]; differences: Difference[]; gaps: [GapReason, path: string][] };

const emptyBatch = (): Batch => ({ entries: [], copies: [], differences: [], gaps: [] });

const recordable = (state?: Seen): PathState | null => (!state || state.kind === 'left_out' ? null : state);

const isUnreadable = (state?: Seen): boolean => state?.kind === 'left_out' && state.mark === UNREADABLE;

const sizeOf = (state: PathState | null): number => (state?.kind === 'file' && !isUnread(state) ? state.size : 0);

/** Gives the error that kept a copy from being made, if one did. When it throws, `image` is no longer the stored one. */
export async function absorb(store: Store, image: Image, found: Survey, options: AbsorbOptions): Promise<unknown> {
  const { suspects, since, needsCopies, signal, pace } = options;
  const { db } = store;
  const packer = createPacker(store, pace);
  const isStranger = strangersIn(found, suspects.commands);
  let room = LIMITS.undoFolderBytes - found.knownBytes;
  let batch = emptyBatch();
  let fault: unknown;

  /** False when the file is left without a copy. */
  async function keep({ state, bytes }: Sight): Promise<boolean> {
    if (state.kind !== 'file' || !bytes) return true;
    try {
      const copy = await packer.keep(state.digest, bytes);
      if (copy) batch.copies.push(copy);
      return true;
    } catch (error) {
      if (needsCopies) throw error;
      fault ??= error;
      return false;
    }
  }

  async function read({ entry, stats, mark }: Finding): Promise<Pick<Entry, 'state' | 'stamp'>> {
    if (!stats) return { state: mark === undefined ? undefined : { kind: 'left_out', mark } };
    if (stats.isFile() && stats.size <= LIMITS.undoFileBytes) {
      if (stats.size > room) return { state: unreadFile(stats).state };
      room -= stats.size;
    }
    const sight = await look(entry.path, pace, stats);
    if (!sight) return {};
    return { state: sight.state, stamp: (await keep(sight)) ? trustedStamp(stats, since) : undefined };
  }

  function apply({ parent, name, entry, stats, isDropped }: Finding, now: Pick<Entry, 'state' | 'stamp'>): void {
    const was = entry.state;
    const [before, after] = [recordable(was), recordable(now.state)];
    const isLeftOut = was?.kind === 'left_out' || now.state?.kind === 'left_out';
    const isOutOfSight =
      isDropped || [was, now.state].some(isUnreadable) || (now.state?.kind === 'left_out' && was?.kind === 'folder');
    // The same file, read for the first time.
    const isOnlyRead = before && stats?.isFile() && isUnread(before) && isSameState(before, unreadFile(stats).state);
    const differs = !isSameState(before, after);
    if (isLeftOut && !isDropped) batch.gaps.push(['left_out', entry.path]);
    if (!before && !isOutOfSight && isStranger(after, stats)) batch.gaps.push(['brought_in', entry.path]);
    else if (differs && !isOutOfSight && !isOnlyRead)
      batch.differences.push({ path: entry.path, before, after, stats });
    const hasNewStamp = after?.kind !== 'folder' && now.stamp && stats && !matches(entry.stamp, stats);
    if (differs || isLeftOut || hasNewStamp) batch.entries.push(entry);

    entry.state = now.state;
    entry.stamp = now.stamp;
    entry.children = after?.kind === 'folder' ? (entry.children ?? new Map()) : undefined;
    if (now.state) parent.children?.set(name, entry);
    else parent.children?.delete(name);
  }

  async function commit(): Promise<void> {
    const { entries, copies, differences, gaps } = batch;
    batch = emptyBatch();
    if (entries.length + copies.length === 0) return;
    await packer.sync();
    db.transaction(() => {
      for (const copy of copies) saveCopy(db, copy);
      for (const entry of entries) saveEntry(db, image, entry);
      attribute(db, differences, suspects);
      if (suspects.commands.length === 0)
        countStale(
          db,
          differences.reduce((sum, { before }) => sum + sizeOf(before), 0),
        );
      for (const { runId } of suspects.commands) {
        for (const gap of gaps) addGap(db, runId, ...gap);
        if (fault) addGap(db, runId, 'no_room');
      }
      db.run('UPDATE images SET version = ? WHERE id = ?', ++image.version, image.id);
    });
  }

  for (const finding of found.findings) {
    signal?.throwIfAborted();
    apply(finding, await read(finding));
    if (batch.entries.length >= BATCH) await commit();
    await pace();
  }
  await commit();
  return fault;
}
