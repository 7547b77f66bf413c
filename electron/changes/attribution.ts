// Whose work a difference between two looks at a folder is.
import type { Stats } from 'node:fs';
import { isWithin } from '../base/paths';
import { toColumn } from '../store/columns';
import type { Database } from '../store/database';
import type { Span } from './fold';
import type { Lateness } from './marks';
import { addGap, type StepAddress, type StoredSteps, stateColumn, stepsIn } from './records';
import { isSameState } from './state';

/** `lateness` is there when its process has died. */
export type Command = StepAddress & {
  id: number;
  folder: string;
  recorder: string;
  beganAt: number;
  lateness?: Lateness;
};

export type Difference = Span & { path: string; stats?: Stats };

/** What could have changed the folder since it was last seen. */
export interface Suspects {
  /** Those that are recorded in this very folder. */
  commands: Command[];
  /** The others that were under way, in whatever folder. */
  rivals: Pick<Command, 'runId' | 'folder'>[];
  /** The writes up to this one are in the image already. */
  seenChange: number;
}

/** `after` is undefined while it is under way. */
type Write = Pick<Span, 'before'> & Partial<Span> & { id: number };

type Part = Span & { aheadOf?: number };

/** What is left of a difference once the writes, which record themselves, are taken out. */
export function apartFromWrites({ before, after }: Span, writes: Write[]): Part[] {
  const left = (write: Write | undefined, state: Span['after']): boolean =>
    write?.after !== undefined && isSameState(write.after, state);
  // A write may land while a folder is being walked, so the first look may have seen it and the second missed it.
  const unseen = writes.slice(writes.findLastIndex((write) => left(write, before)) + 1);
  const missed = left(unseen.at(-1), after) ? -1 : unseen.findIndex((write) => isSameState(write.before, after));
  const between = missed < 0 ? unseen : unseen.slice(0, missed);
  const parts: Part[] = [];
  let state: Span['after'] | undefined = before;
  for (const write of between) {
    if (state !== undefined) parts.push({ before: state, after: write.before, aheadOf: write.id });
    state = write.after;
  }
  if (state !== undefined) parts.push({ before: state, after, aheadOf: unseen[between.length]?.id });
  return parts.filter((part) => !isSameState(part.before, part.after));
}

function writesTo(db: Database, paths: string[], seenChange: number): Map<string, Write[]> {
  const rows = db.all<StoredSteps & { id: number; path: string; recorder: string | null }>(
    `SELECT id, path, step_key AS stepKey, before, after, earlier, recorder FROM changes
     WHERE id > ? AND NOT by_command AND path IN (SELECT value FROM json_each(?)) ORDER BY id`,
    ...[seenChange, JSON.stringify(paths)],
  );
  const writes = new Map<string, Write[]>();
  for (const { id, path, recorder, ...stored } of rows) {
    const steps = stepsIn(stored).map(({ before, after }, at, { length }) => ({
      id,
      before,
      after: recorder && at === length - 1 ? undefined : after,
    }));
    writes.get(path)?.push(...steps) ?? writes.set(path, steps);
  }
  return writes;
}

/** A deletion leaves no time. It counts as the step's, since taking it back overwrites nothing. */
export function verdictOn(stats: Stats | undefined, lateness: Lateness | undefined): ReturnType<Lateness> {
  if (!stats || !lateness) return 'in_time';
  return lateness((stats.isDirectory() && stats.birthtimeMs) || stats.ctimeMs);
}

const INSERT = `INSERT INTO changes (run_id, step_key, path, before, after, by_command, ahead_of, may_be_of, after_stop)
  VALUES (?, ?, ?, ?, ?, 1, ?, ?, ?)`;

/** Gives each difference to every command that could have made it, with the names of the others. */
export function attribute(db: Database, differences: Difference[], { commands, rivals, seenChange }: Suspects): void {
  if (commands.length === 0 || differences.length === 0) return;
  const paths = differences.map(({ path }) => path);
  const writes = writesTo(db, paths, seenChange);
  for (const { path, stats, ...span } of differences) {
    const able = commands.filter(({ lateness }) => verdictOn(stats, lateness) !== 'too_late');
    const runIds = new Set([...able, ...rivals.filter(({ folder }) => isWithin(folder, path))].map((it) => it.runId));
    for (const { before, after, aheadOf = null } of apartFromWrites(span, writes.get(path) ?? [])) {
      if (able.length === 0) for (const { runId } of commands) addGap(db, runId, 'after_stop', path);
      for (const { runId, stepKey, lateness } of able) {
        const others = [...runIds].filter((id) => id !== runId);
        const doubts = [toColumn(others.length > 0 ? others : undefined), +(verdictOn(stats, lateness) === 'doubtful')];
        db.run(INSERT, runId, stepKey, path, stateColumn(before), stateColumn(after), aheadOf, ...doubts);
      }
    }
  }
}
