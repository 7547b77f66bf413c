import * as fs from 'node:fs';
import { rm, rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import git, { type PromiseFsClient, type TreeEntry, type WalkerEntry } from 'isomorphic-git';
import type { Layout, ProgramSource } from '#shared/formats/format';
import { belongsTo } from '../reading/list-files';
import type { DurableFiles } from './durable-fs';
import { readerFor, requireReadableIndex } from './git-index';

type Files = ProgramSource['files'];

const BRANCH = 'refs/heads/main';
const AUTHOR = { name: 'Repertoire', email: 'repertoire@localhost' };

const unlessAbsent = (error: unknown): undefined => {
  if (!(error instanceof git.Errors.NotFoundError)) throw error;
};

/** For the calls that read the index. */
const withIndex = ({ promises }: PromiseFsClient, dir: string): PromiseFsClient => ({
  promises: { ...promises, readFile: readerFor(dir) },
});

/** The commit of `main`, when the folder is a repository that has one. */
export const headOf = (dir: string): Promise<string | undefined> =>
  git.resolveRef({ fs, dir, ref: BRANCH }).catch(unlessAbsent);

export const initRepository = (dir: string, disk: DurableFiles): Promise<void> =>
  git.init({ fs: disk.client, dir, defaultBranch: 'main' });

/** Stores a commit that no branch points at yet. */
export async function writeCommit(
  dir: string,
  disk: DurableFiles,
  { files, message, parent }: { files: Files; message: string; parent?: string },
): Promise<string> {
  const author = { ...AUTHOR, timestamp: Math.floor(Date.now() / 1000), timezoneOffset: 0 };
  const tree = await writeTree(dir, disk, files);
  const commit = { message, tree, parent: parent ? [parent] : [], author, committer: author };
  return git.writeCommit({ fs: disk.client, dir, commit });
}

async function writeTree(dir: string, disk: DurableFiles, files: Files): Promise<string> {
  const tree: TreeEntry[] = [];
  const folders = new Map<string, Map<string, Uint8Array>>();
  for (const [path, blob] of files) {
    const [name = '', ...rest] = path.split('/');
    if (rest.length > 0) folders.set(name, (folders.get(name) ?? new Map()).set(rest.join('/'), blob));
    else tree.push({ mode: '100644', type: 'blob', path, oid: await git.writeBlob({ fs: disk.client, dir, blob }) });
  }
  for (const [path, inner] of folders) {
    tree.push({ mode: '040000', type: 'tree', path, oid: await writeTree(dir, disk, inner) });
  }
  return git.writeTree({ fs: disk.client, dir, tree });
}

export const moveBranch = (dir: string, disk: DurableFiles, commit: string): Promise<void> =>
  git.writeRef({ fs: disk.client, dir, ref: BRANCH, value: commit, force: true });

/**
 * Brings the working files and the index from one commit to the next. It can be repeated after a kill, and it leaves
 * alone a file that someone has edited meanwhile.
 */
export async function checkOut(dir: string, disk: DurableFiles, commit: string, parent?: string): Promise<void> {
  const before = parent ? await readFiles(dir, parent) : new Map<string, Uint8Array>();
  const after = await readFiles(dir, commit);
  const holds = (path: string, bytes?: Uint8Array): boolean =>
    bytes !== undefined && isFile(join(dir, path)) && fs.readFileSync(join(dir, path)).equals(bytes);

  for (const [path, bytes] of before) {
    if (after.has(path)) continue;
    if (holds(path, bytes)) await removeFile(dir, path);
    await git.remove({ fs: withIndex(disk.client, dir), dir, filepath: path });
  }
  for (const [path, bytes] of after) {
    const isUntouched = holds(path, before.get(path)) || !fs.existsSync(join(dir, path));
    if (isUntouched && !holds(path, bytes)) await disk.write(join(dir, path), bytes);
  }
  const filepath = [...after].filter(([path, bytes]) => holds(path, bytes)).map(([path]) => path);
  await git.add({ fs: withIndex(disk.client, dir), dir, filepath, force: true, parallel: false });
}

const isFile = (path: string): boolean => fs.existsSync(path) && fs.lstatSync(path).isFile();

async function removeFile(dir: string, path: string): Promise<void> {
  await rm(join(dir, path));
  for (let folder = dirname(path); folder !== '.'; folder = dirname(folder)) {
    if (fs.readdirSync(join(dir, folder)).length > 0) return;
    await rmdir(join(dir, folder));
  }
}

async function readFiles(dir: string, commit: string): Promise<Map<string, Uint8Array>> {
  const files = new Map<string, Uint8Array>();
  await git.walk({
    fs,
    dir,
    trees: [git.TREE({ ref: commit })],
    async map(path, [entry]) {
      const content = await entry?.content();
      if (content) files.set(path, content);
    },
  });
  return files;
}

const isIgnored = (layout: Layout, path: string): boolean => layout.kind === 'folder' && !belongsTo(layout, '', path);

/** A commit's files, by its id or the start of it. */
export async function readRevision(
  dir: string,
  abbreviated: string,
  layout: Layout,
): Promise<{ commit: string; files: Files } | undefined> {
  const commit = await git.expandOid({ fs, dir, oid: abbreviated }).catch(unlessAbsent);
  if (!commit) return undefined;
  const files = [...(await readFiles(dir, commit))].filter(([path]) => !isIgnored(layout, path));
  return { commit, files: new Map(files) };
}

/** What replacing would lose. Contents are compared, since Git's timestamps miss an edit within the same second. */
export async function uncommittedChanges(dir: string, layout: Layout): Promise<string[]> {
  if ((await git.currentBranch({ fs, dir, fullname: true })) !== BRANCH) return ['HEAD (it is not on main)'];
  await requireReadableIndex(dir);
  const changed: string[] = [];
  const blobId = async (entry?: WalkerEntry | null): Promise<string | undefined> =>
    entry && (await entry.type()) === 'blob' ? entry.oid() : undefined;
  await git.walk({
    fs: withIndex(fs, dir),
    dir,
    trees: [git.TREE({ ref: BRANCH }), git.STAGE(), git.WORKDIR()],
    async map(path, [committed, staged, working]) {
      const isUntracked = !committed && !staged;
      if (isUntracked && (isIgnored(layout, path) || (await git.isIgnored({ fs, dir, filepath: path })))) return null;
      const object = working && (await working.type()) === 'blob' ? await working.content() : undefined;
      const ids = [await blobId(committed), await blobId(staged), object && (await git.hashBlob({ object })).oid];
      if (new Set(ids).size > 1) changed.push(path);
      return true;
    },
  });
  return changed.sort();
}
