import { existsSync } from 'node:fs';
import { mkdir, rm, rmdir } from 'node:fs/promises';
import { join } from 'node:path';
import { Failure } from '#shared/failure';
import type { ProgramSource, Snapshot } from '#shared/formats/format';
import { BUILT_FOLDER, treeOf } from '#shared/formats/source-paths';
import { accessIn } from '#shared/needs';
import { encodeText } from '#shared/text';
import { renameDurably } from '../../base/durable';
import type { Foundation } from '../../foundation';
import { acquireLock } from '../../store/lock';
import { keepSnapshot } from '../../store/snapshots';
import { loadAuthorizations, saveAuthorizations } from '../authorizations';
import { changeCatalog } from '../records';
import { type DurableFiles, durableFiles } from './durable-fs';
import { type Publication, publishedPlace, repositoryOf } from './publications';
import { checkOut, headOf, initRepository, moveBranch, writeCommit } from './repository';

type Deps = Pick<Foundation, 'db' | 'events' | 'home'>;

/** A publication before it has a commit. */
export type Release = Omit<Publication, 'commit' | 'snapshot' | 'publishedAt'>;

/** Stored before the deciding rename, so that the next process can finish a publish that was killed. */
type Intent = { publication: Publication; parent?: string; workingCopy?: string };

const LOCK_WAIT_MS = 30_000;

const scratchFolder = (home: string): string => join(home, 'programs', '.scratch');

/** Runs `work` as the only publisher in the data folder, after finishing whatever a killed one left. */
export async function withPublishLock<Result>(
  deps: Deps,
  work: () => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  const release = await acquireLock(join(deps.home, 'publish.lock'), LOCK_WAIT_MS, signal);
  if (!release) throw new Failure('busy', 'Another publish has held the catalog for 30 seconds. Try again.');
  try {
    await recover(deps);
    return await work();
  } finally {
    release();
  }
}

/** While the lock is held, the intent belongs to a publisher that is alive and will finish it. */
export async function recoverIfIdle(deps: Deps): Promise<void> {
  const release = await acquireLock(join(deps.home, 'publish.lock'), 0);
  if (release) await recover(deps).finally(release);
}

/**
 * Commits a snapshot and lists it. One rename decides it: of the folder for a new program, and of the branch for a
 * replacement. Call it under the lock.
 */
export async function commitRelease(
  deps: Deps,
  release: Release,
  snapshot: Snapshot,
  workingCopy?: string,
): Promise<Publication> {
  const { db, home } = deps;
  const disk = durableFiles(scratchFolder(home));
  const destination = repositoryOf(home, snapshot.name);
  const parent = await headOf(destination);
  const dir = parent ? destination : join(scratchFolder(home), 'repository');
  if (!parent) await initRepository(dir, disk);
  const commit = await writeCommit(dir, disk, { files: committedFiles(snapshot), message: messageOf(release), parent });

  const intent = db.transaction((): Intent => {
    const publication = { ...release, commit, snapshot: keepSnapshot(db, snapshot), publishedAt: Date.now() };
    const intent = { publication, parent, workingCopy };
    db.run('INSERT INTO publish_intents VALUES (?, ?)', snapshot.name, JSON.stringify(intent));
    return intent;
  });
  await moveBranch(dir, disk, commit);
  await checkOut(dir, disk, commit, parent);
  // Windows does not rename a folder onto an empty one.
  if (!parent && existsSync(destination)) await rmdir(destination);
  if (!parent) await renameDurably(dir, destination);
  record(deps, intent);
  return intent.publication;
}

async function recover(deps: Deps): Promise<void> {
  const scratch = scratchFolder(deps.home);
  await rm(scratch, { recursive: true, force: true, maxRetries: 3 });
  await mkdir(scratch, { recursive: true });
  for (const { intent } of deps.db.all<{ intent: string }>('SELECT intent FROM publish_intents')) {
    await finishOrDiscard(deps, durableFiles(scratch), JSON.parse(intent));
  }
}

async function finishOrDiscard(deps: Deps, disk: DurableFiles, intent: Intent): Promise<void> {
  const { commit, facts } = intent.publication;
  const dir = repositoryOf(deps.home, facts.name);
  if (existsSync(dir) && (await headOf(dir)) === commit) {
    await checkOut(dir, disk, commit, intent.parent);
    record(deps, intent);
  } else {
    deps.db.run('DELETE FROM publish_intents WHERE name = ?', facts.name);
  }
}

function record(deps: Deps, { publication, workingCopy }: Intent): void {
  const { db } = deps;
  const { name } = publication.facts;
  changeCatalog(deps, () => {
    db.run('INSERT INTO publications (name, publication) VALUES (?, ?)', name, JSON.stringify(publication));
    db.run('DELETE FROM publish_intents WHERE name = ?', name);
    authorizePublication(deps, publication, workingCopy);
  });
}

/**
 * Publishing a program lists and authorizes it, and records `workingCopy` as where it is edited. Only publishing one's
 * own files lifts a revocation: a model's revision or a restore does not.
 */
export function authorizePublication({ db }: Deps, publication: Publication, workingCopy?: string): void {
  const { name } = publication.facts;
  const place = publishedPlace(name);
  db.run('DELETE FROM unpublished WHERE name = ?', name);
  if (workingCopy || loadAuthorizations(db)(place, name) !== null)
    saveAuthorizations(db, [{ ...place, name, authorization: accessIn(publication) }]);
  if (workingCopy) db.run('INSERT OR REPLACE INTO working_copies VALUES (?, ?)', workingCopy, name);
}

/** Git is told not to show what was built, which would bury the author's changes in `git log -p`. */
function committedFiles({ source, built }: Snapshot): ProgramSource['files'] {
  if (!built) return treeOf(source);
  const files = new Map(source.files).set(
    `${BUILT_FOLDER}.gitattributes`,
    encodeText('* -diff -text linguist-generated\n'),
  );
  return treeOf({ ...source, files });
}

/** The trailers let the repository alone tell what was published, and against which pins. */
function messageOf({ message, contentHash, tested, pins }: Release): string {
  const trailers = [
    `Content-Hash: ${contentHash}`,
    `Tested: ${tested ? 'yes' : 'no'}`,
    ...Object.entries(pins).map(([name, pin]) => `Pin: ${name} ${pin}`),
  ];
  return `${[message, '', ...trailers].map((line) => line.replace(/\p{Cc}/gu, ' ')).join('\n')}\n`;
}
