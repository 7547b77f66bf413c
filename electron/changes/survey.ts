// One stat walk, which tells where a folder may differ from its image. It reads no file and changes nothing.
import { readdirSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { LIMITS } from '#shared/limits';
import { isAside } from '../base/durable';
import type { Pace } from '../base/pace';
import { type Entry, hasFineTimes, matches } from './image';
import { isLeftOut, markOf, type Rules, withRulesOf } from './left-out';
import { hasState, statsAt } from './state';

/** With neither `stats` nor a `mark`, the entry has gone. */
export interface Finding {
  parent: Entry;
  name: string;
  entry: Entry;
  stats?: Stats;
  mark?: string;
  /** It only leaves the image, because it is now hidden, or a folder above it is left out. */
  isDropped?: boolean;
}

export interface Survey {
  /** A folder comes before what is new in it, and after what has gone from it. */
  findings: Finding[];
  /** The size of all the files to be copied, and of those that are as the image has them. */
  bytes: number;
  knownBytes: number;
  /** The paths of those that are too large to copy. */
  tooLarge: string[];
  /** The folder itself is no longer there. */
  hasGone?: boolean;
  /** The limit that the folder is past. */
  excess?: 'too_many' | 'too_large';
}

export interface SurveyOptions {
  /** Real paths that no command can see. */
  hidden: string[];
  /** A command is under way. It cannot then take a folder out of sight by ignoring it, and the walk is always whole. */
  isMidCommand: boolean;
  pace: Pace;
}

const ENTRIES_PER_LOOK = 100;
/** These hold no files, and reading in them can have effects. */
const OF_THE_SYSTEM = ['/proc', '/sys', '/dev'];
export const UNREADABLE = 'unreadable';

/** Elsewhere a folder's times may stay the same when its names change. */
const tellsOfNames = (stats: Stats): boolean => process.platform !== 'win32' && hasFineTimes(stats);

export async function survey(root: Entry, { hidden, isMidCommand, pace }: SurveyOptions): Promise<Survey> {
  const found: Survey = { findings: [], bytes: 0, knownBytes: 0, tooLarge: [] };
  const { findings } = found;
  const unseen = new Set([...hidden, ...OF_THE_SYSTEM]);
  let entries = 0;

  function empty(parent: Entry, isDropped: boolean): void {
    for (const [name, entry] of parent.children ?? []) {
      empty(entry, isDropped);
      findings.push({ parent, name, entry, isDropped });
    }
  }

  function leaveOut(parent: Entry, name: string, entry: Entry, mark: string): void {
    empty(entry, true);
    if (entry.state?.kind !== 'left_out' || entry.state.mark !== mark) findings.push({ parent, name, entry, mark });
  }

  function noteFile(parent: Entry, name: string, entry: Entry, stats: Stats): void {
    const size = stats.size > LIMITS.undoFileBytes ? 0 : stats.size;
    if (size < stats.size) found.tooLarge.push(entry.path);
    found.bytes += size;
    if (matches(entry.stamp, stats)) found.knownBytes += size;
    else {
      empty(entry, false);
      findings.push({ parent, name, entry, stats });
    }
  }

  function staysOut(entry: Entry, rules: Rules): boolean {
    if (!isMidCommand) return isLeftOut(entry.path, rules);
    if (entry.children) return false;
    return entry.state?.kind === 'left_out' || entries > 2 * LIMITS.undoFolderEntries || isLeftOut(entry.path, rules);
  }

  async function enter(parent: Entry, name: string, entry: Entry, stats: Stats, rules: Rules): Promise<void> {
    if (staysOut(entry, rules)) return leaveOut(parent, name, entry, markOf(entry.path));
    if (entry.children && matches(entry.stamp, stats) && tellsOfNames(stats))
      return visit(entry, entry.children, rules);
    const children = listed(entry);
    if (!children) return leaveOut(parent, name, entry, UNREADABLE);
    findings.push({ parent, name, entry, stats });
    return visit(entry, children, rules);
  }

  /** The entries that are known, and one for each new name. */
  function listed(folder: Entry): Map<string, Entry> | undefined {
    let names: string[];
    try {
      names = readdirSync(folder.path);
    } catch {
      return undefined;
    }
    const children = new Map(folder.children);
    const present = new Set(names);
    // A system that ignores case would still find the old name of what was renamed.
    for (const [name, entry] of children) {
      if (present.has(name)) continue;
      children.delete(name);
      noteGone(folder, name, entry);
    }
    for (const name of names) {
      if (!children.has(name) && !isAside(name)) children.set(name, { path: join(folder.path, name) });
    }
    return children;
  }

  function noteGone(parent: Entry, name: string, entry: Entry, isDropped = false): void {
    empty(entry, isDropped);
    if (entry.state) findings.push({ parent, name, entry, isDropped });
  }

  async function visit(parent: Entry, children: Map<string, Entry>, inherited: Rules): Promise<void> {
    const rules = children.has('.gitignore') ? withRulesOf(parent.path, inherited) : inherited;
    for (const [name, entry] of children) {
      if (++entries % ENTRIES_PER_LOOK === 0) await pace();
      if (entries > LIMITS.undoFolderEntries) found.excess = 'too_many';
      else if (found.bytes > LIMITS.undoFolderBytes) found.excess = 'too_large';
      if (found.excess && !isMidCommand) return;
      const isDropped = unseen.has(entry.path);
      const stats = isDropped ? undefined : statsIfReadable(entry.path, name);
      if (stats === UNREADABLE) leaveOut(parent, name, entry, UNREADABLE);
      else if (!stats || !hasState(stats)) noteGone(parent, name, entry, isDropped);
      else if (stats.isDirectory()) await enter(parent, name, entry, stats, rules);
      else noteFile(parent, name, entry, stats);
    }
  }

  const children = listed(root);
  if (children) await visit(root, children, []);
  else if (!statsAt(root.path)?.isDirectory()) {
    found.hasGone = true;
    empty(root, false);
  }
  if (found.bytes > LIMITS.undoFolderBytes) found.excess ??= 'too_large';
  return found;
}

function statsIfReadable(path: string, name: string): Stats | typeof UNREADABLE | undefined {
  try {
    // A name that is not UTF-8 cannot be spelt back to the system.
    return statsAt(path) ?? (name.includes('\uFFFD') ? UNREADABLE : undefined);
  } catch {
    return UNREADABLE;
  }
}
