import { closeSync, lstatSync, openSync, readSync, type Stats } from 'node:fs';
import { basename } from 'node:path';
import { isFailure, messageOf } from '#shared/failure';
import { LIMITS } from '#shared/limits';
import { version } from '../../../package.json';
import { contentDigest, sha256 } from '../../base/digest';
import { createPace } from '../../base/pace';
import { checkProgram } from '../reading/check';
import { brokenFacts, type Facts, factsOf } from '../reading/facts';
import { type ListedFiles, listProgram } from '../reading/list-files';
import { readListedFiles } from '../reading/read';
import { isScopedPath, pathIn } from '../reading/scoped-path';
import { type Candidate, discover, type Walk } from './discover';
import { createResultWriter, type ResultWriterDeps } from './result-writer';
import { loadResult, type ScanResult } from './results';

export interface Scan extends Omit<Walk, 'pace' | 'visit'>, ResultWriterDeps {
  signal: AbortSignal;
}

/** Validations overlap, so that a format which asks another process can send it many at once. */
const OVERLAP = { programs: 64, bytes: LIMITS.packageBytes };
/** File times are coarse: a file this young could change again and keep its stamp. */
const SETTLING_MS = 20;

/** Reads only the programs whose stamps changed, and validates only those whose bytes did. */
export async function scan(options: Scan): Promise<void> {
  const { db, scope, results, onFolder, signal } = options;
  const pace = createPace();
  const writer = createResultWriter(options);
  const unseen = new Set(results.keys());
  let examining: Promise<void>[] = [];
  let examiningBytes = 0;

  async function visit(candidate: Candidate): Promise<boolean> {
    const { format, path, absolute, companions } = candidate;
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
      const listed = await listProgram(format, absolute, { companions, pace, onFolder, mainStats });
      const stamp = stampOfAll(listed);
      if (stamp !== '' && stamp === known?.stamp) writer.set(path, known);
      else await overlap(listed, examine(candidate, listed, { ...base, stamp }, known?.facts));
    } catch (error) {
      writer.set(path, unexamined(candidate, error));
    }
    return true;
  }

  async function examine(candidate: Candidate, listed: ListedFiles, base: ScanResult, before?: Facts): Promise<void> {
    try {
      if (candidate.path !== '.' && !isScopedPath(candidate.path)) {
        throw new Error(`${candidate.path} is not a plain relative path on every system. Rename it.`);
      }
      const draft = await readListedFiles(listed, pace);
      const unchanged =
        before && !before.error && !draft.problems?.length && before.digest === contentDigest(draft.source);
      const facts = unchanged ? before : factsOf(await checkProgram(draft, { errorsOnly: true }));
      writer.set(candidate.path, { ...base, facts });
    } catch (error) {
      writer.set(candidate.path, unexamined(candidate, error));
    }
  }

  async function overlap({ files }: ListedFiles, examination: Promise<void>): Promise<void> {
    examining.push(examination);
    for (const { size } of files.values()) examiningBytes += size;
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

function stampOf({ size, mtimeMs, ctimeMs, ino }: Stats): string {
  return Math.abs(Date.now() - ctimeMs) < SETTLING_MS ? '' : `${size}/${mtimeMs}/${ctimeMs}/${ino}`;
}

function stampOfAll({ files }: ListedFiles): string {
  const stamps = [...files.values()].map(stampOf);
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
