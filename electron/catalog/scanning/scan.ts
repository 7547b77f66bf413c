import { closeSync, existsSync, lstatSync, openSync, readSync, type Stats } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isFailure, messageOf } from '#shared/failure';
import { LIMITS } from '#shared/limits';
import { version } from '../../../package.json';
import { contentDigest, sha256 } from '../../base/digest';
import { createPace } from '../../base/pace';
import { checkProgram } from '../reading/check';
import { diskShelf, statsAt } from '../reading/disk-shelf';
import { brokenFacts, type Facts, factsOf } from '../reading/facts';
import { gather } from '../reading/gather';
import { type FolderVisitor, listProgram } from '../reading/list-files';
import { type Draft, readListedFiles } from '../reading/read';
import { isScopedPath, pathIn } from '../reading/scoped-path';
import { type Candidate, discover, type Walk } from './discover';
import { createResultWriter, type ResultWriterDeps } from './result-writer';
import { loadResult, type ScanResult } from './results';

export interface Scan extends Omit<Walk, 'pace' | 'visit'>, ResultWriterDeps {
  signal: AbortSignal;
}

/** Files by their keys. One that was looked for in vain has no stats. */
type Sightings = ReadonlyMap<string, Stats | undefined>;

/** A program whose files may have changed. */
type Reading = Pick<ScanResult, 'stamp' | 'sought'> & { bytes: number; draft(): Promise<Draft> };

/** Validations overlap, so that a format which asks another process can send it many at once. */
const OVERLAP = { programs: 64, bytes: LIMITS.packageBytes };
/** File times are coarse: a file this young could change again and keep its stamp. */
const SETTLING_MS = 20;

/** Reads only the programs whose stamps changed, and validates only those whose bytes did. */
export async function scan(options: Scan): Promise<void> {
  const { db, scope, results, root, onFolder, signal } = options;
  const pace = createPace();
  const writer = createResultWriter(options);
  const unseen = new Set(results.keys());
  const asked = new Set<string>();
  let examining: Promise<void>[] = [];
  let examiningBytes = 0;

  /** Every script looks beside itself for each module that it imports, and a failed watch is slow. */
  function onFolderIfThere(folder: string): void {
    if (!asked.has(folder) && existsSync(folder)) onFolder?.(folder);
    asked.add(folder);
  }

  async function visit(candidate: Candidate): Promise<boolean> {
    const { format, path, absolute } = candidate;
    await pace();
    signal.throwIfAborted();
    writer.saveWhenDue();
    const main = format.layout.kind === 'folder' ? pathIn(absolute, format.layout.marker) : absolute;
    const mainStats = lstatSync(main, { throwIfNoEntry: false });
    if (!mainStats?.isFile()) return false;
    unseen.delete(path);
    const mainStamp = stampOf(mainStats);
    const remembered = results.get(path);
    // Another process may have done the work already.
    const stored = remembered?.mainStamp === mainStamp ? remembered : (loadResult(db, scope, path) ?? remembered);
    const known = stored?.judge === version ? stored : undefined;
    const base = { mainStamp, stamp: '', judge: version };
    try {
      const sameMain = mainStamp !== '' && known?.mainStamp === mainStamp;
      if (!(sameMain ? known.facts : format.recognizes(readStart(main, mainStats.size)))) {
        writer.set(path, sameMain ? known : base);
        return false;
      }
      const reading = await readIfChanged(candidate, mainStats, known);
      if (!reading) writer.set(path, known);
      else await overlap(reading.bytes, examine(candidate, reading, base, known?.facts));
    } catch (error) {
      writer.set(path, unexamined(candidate, error));
    }
    return true;
  }

  async function readIfChanged(
    candidate: Candidate,
    mainStats: Stats,
    known?: ScanResult,
  ): Promise<Reading | undefined> {
    const { format, absolute, companions } = candidate;
    const isKnown = (stamp: string): boolean => stamp !== '' && stamp === known?.stamp;
    const { layout } = format;
    if (layout.kind === 'folder' || !layout.imports) {
      const listed = await listProgram(format, absolute, { companions, pace, onFolder, mainStats });
      const stamp = stampOfAll(listed.files);
      return isKnown(stamp)
        ? undefined
        : { stamp, bytes: sizeOf(listed.files), draft: () => readListedFiles(listed, pace) };
    }
    const folder = dirname(absolute);
    // An import may lie where the walk does not go, such as in an ignored folder.
    const onSeek = (key: string): void => watchTowards(folder, key, onFolderIfThere);
    for (const key of known?.sought ?? []) onSeek(key);
    // A recording that is new was never sought.
    const keys = known?.sought && [...known.sought, ...companions];
    if (keys && isKnown(stampOfAll(new Map(keys.map((key) => [key, statsAt(folder, key)]))))) return undefined;
    const shelf = diskShelf(absolute, { root, beside: companions, pace, onSeek });
    const startedAt = Date.now();
    const gathered = await gather(layout, basename(absolute), shelf);
    const { sought } = shelf;
    return {
      stamp: stampOfAll(sought, startedAt),
      sought: [...sought.keys()],
      bytes: sizeOf(sought),
      draft: async () => ({ format, ...gathered }),
    };
  }

  async function examine(candidate: Candidate, reading: Reading, base: ScanResult, before?: Facts): Promise<void> {
    try {
      if (candidate.path !== '.' && !isScopedPath(candidate.path)) {
        throw new Error(`${candidate.path} is not a plain relative path on every system. Rename it.`);
      }
      const draft = await reading.draft();
      const unchanged =
        before && !before.error && !draft.problems?.length && before.digest === contentDigest(draft.source);
      const facts = unchanged ? before : factsOf(await checkProgram(draft, { errorsOnly: true }));
      writer.set(candidate.path, { ...base, stamp: reading.stamp, sought: reading.sought, facts });
    } catch (error) {
      writer.set(candidate.path, unexamined(candidate, error));
    }
  }

  async function overlap(bytes: number, examination: Promise<void>): Promise<void> {
    examining.push(examination);
    examiningBytes += bytes;
    if (examining.length < OVERLAP.programs && examiningBytes < OVERLAP.bytes) return;
    await Promise.all(examining);
    [examining, examiningBytes] = [[], 0];
  }

  try {
    await discover({ ...options, pace, visit });
    // Only a walk that reached its end knows what is gone.
    for (const path of unseen) writer.set(path, undefined);
  } finally {
    await Promise.all(examining);
    writer.save();
  }
}

/** For a program that could not be examined, perhaps only for now. With no stamp, the next scan tries it again. */
function unexamined({ format, absolute }: Candidate, error: unknown): ScanResult {
  const facts = brokenFacts(format.id, basename(absolute), messageOf(error));
  if (isFailure(error, 'no_python')) facts.lacksPython = true;
  return { mainStamp: '', stamp: '', judge: version, facts };
}

/** The stats were taken at some time from `since` on. */
function stampOf({ size, mtimeMs, ctimeMs, ino }: Stats, since = Date.now()): string {
  const isYoung = ctimeMs > since - SETTLING_MS && ctimeMs < Date.now() + SETTLING_MS;
  return isYoung ? '' : `${size}/${mtimeMs}/${ctimeMs}/${ino}`;
}

const sizeOf = (files: Sightings): number => [...files.values()].reduce((sum, stats) => sum + (stats?.size ?? 0), 0);

/** Each folder on the way to a file, so that one which is made later is noticed too. */
function watchTowards(folder: string, key: string, onFolder: FolderVisitor): void {
  for (const { index } of key.matchAll(/\//g)) onFolder(join(folder, key.slice(0, index)));
}

function stampOfAll(files: Sightings, since?: number): string {
  const stamps = [...files.values()].map((stats) => (stats ? stampOf(stats, since) : 'absent'));
  return stamps.includes('') ? '' : sha256([...files.keys(), ...stamps].join('\0')).slice(0, 32);
}

/** Enough to recognize a program, without reading the whole of a large data file. */
export function readStart(file: string, size: number): string {
  const buffer = Buffer.allocUnsafe(Math.min(size, LIMITS.definitionBytes));
  const descriptor = openSync(file, 'r');
  try {
    return new TextDecoder().decode(buffer.subarray(0, readSync(descriptor, buffer)));
  } finally {
    closeSync(descriptor);
  }
}
