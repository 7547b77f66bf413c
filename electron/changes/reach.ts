// How much a call could change, and whether that is more than undo keeps.
import { basename } from 'node:path';
import { inMiB, LIMITS } from '#shared/limits';
import { createPace } from '../base/pace';
import type { Database } from '../store/database';
import { hasRoomFor } from '../store/room';
import { emptyRoot } from './image';
import { EXCESSES } from './records';
import { CHUNK_BYTES, routeIn, statsAt } from './state';
import { type Survey, survey } from './survey';
import type { Touches } from './touches';

const NAMED_FILES = 3;

const surveyOf = (folder: string, hidden: string[] = []): Promise<Survey> =>
  survey(emptyRoot(folder), { hidden, isMidCommand: false, pace: createPace() });

/** Whether copying what the image lacks would fill the disk. */
export function lacksRoom(db: Database, { bytes, knownBytes }: Survey): boolean {
  return bytes - knownBytes > CHUNK_BYTES && !hasRoomFor(db, bytes - knownBytes);
}

/** Both ends of all that a move carries, and the folders in it that are left out. None, when it carries too much. */
export async function pathsOfMove(
  from: string,
  to: string,
): Promise<{ paths: string[]; leftOut: string[] } | undefined> {
  const { findings = [], excess } = statsAt(from)?.isDirectory() ? await surveyOf(from) : {};
  if (excess) return undefined;
  const sources = [from, ...findings.filter(({ stats }) => stats).map(({ entry }) => entry.path)];
  return {
    paths: [...sources, ...sources.map((path) => to + path.slice(from.length))],
    leftOut: findings.filter(({ stats }) => !stats).map(({ entry }) => entry.path),
  };
}

function aboutLarge(names: string[]): string | undefined {
  if (names.length === 0) return undefined;
  const more = names.length > NAMED_FILES ? ` and ${names.length - NAMED_FILES} more` : '';
  const [named, verb] = [names.slice(0, NAMED_FILES).join(', '), names.length === 1 ? 'is' : 'are each'];
  return `There is no undo for ${named}${more}, which ${verb} larger than ${inMiB(LIMITS.undoFileBytes)}.`;
}

/** What a person should know before they allow the call. */
export async function whyNoUndo(db: Database, touches: Touches): Promise<string | undefined> {
  if (touches.kind === 'command') {
    const found = await surveyOf(touches.folder, touches.hidden);
    const { excess, tooLarge } = found;
    if (excess) return `There is no undo for this command: the folder holds ${EXCESSES[excess]()}.`;
    // Some of it may have been copied before.
    if (lacksRoom(db, found))
      return 'There may be no undo for this command: the disk has no room for a copy of the folder.';
    return aboutLarge(tooLarge.map((path) => routeIn(touches.folder, path)));
  }
  if (touches.kind === 'move') {
    const excess = statsAt(touches.from)?.isDirectory() && (await surveyOf(touches.from)).excess;
    return excess ? `There is no undo for this move: the folder holds ${EXCESSES[excess]()}.` : undefined;
  }
  const large = touches.paths.filter((path) => (statsAt(path)?.size ?? 0) > LIMITS.undoFileBytes);
  return aboutLarge([...new Set(large)].map((path) => basename(path)));
}
