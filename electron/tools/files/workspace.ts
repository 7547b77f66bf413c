import { existsSync, lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { Failure } from '#shared/failure';
import { isWithin } from '../../base/paths';
import { type Access, forbiddenBy, type Profile } from '../profile/profile';

/** The part of the disk that a run's tools may touch. */
export interface Workspace {
  /** The working folder, as a real path. */
  root: string;
  /** The real path behind `path`, which need not exist. Fails unless the run may use it in this way. */
  locate(path: string, access: Access): string;
  /** The same, but a link at the end of the path stands for itself. */
  locateEntry(path: string, access: Access): string;
  allows(realPath: string, access: Access): boolean;
  /** The folders in which the run has this access. */
  rootsFor(access: Access): string[];
  /** Relative to the working folder, with forward slashes. */
  show(realPath: string): string;
}

const GRANTED_BY: Record<Access, string[]> = {
  metadata: ['metadata', 'read', 'write'],
  read: ['read', 'write'],
  write: ['write'],
};

/** Includes the spellings that macOS and Windows take for the same name. */
const GIT_FOLDER = /^(\.git|git~1)[. ]*(:.*)?$/i;
const isInGitFolder = (path: string): boolean =>
  path.split(sep).some((name) => GIT_FOLDER.test(name.replace(/\p{Default_Ignorable_Code_Point}/gu, '')));

const MAX_LINKS = 40;

/** Follows every link, even one whose target does not exist: writing through it would create that target. */
export function realPath(path: string, links = 0): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT' || dirname(path) === path) throw error;
  }
  if (links > MAX_LINKS) throw new Failure('file_error', `${path} is a link that leads back to itself.`);
  const parent = realPath(dirname(path), links);
  const entry = join(parent, basename(path));
  const isLink = lstatSync(entry, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? realPath(resolve(parent, readlinkSync(entry)), links + 1) : entry;
}

/** Where a real path in `original` lies in a copy of that folder. Any other stays as it is. */
export const inCopy = (path: string, original: string, copy: string): string =>
  isWithin(original, path) ? join(copy, relative(original, path)) : path;

/** When the folder is a copy of `original`, a path into that stands for the same place in the copy. */
export function openWorkspace(workdir: string, home: string, profile: Profile | null, original?: string): Workspace {
  const root = realPath(workdir);
  const follow = (path: string): string => realPath(original ? inCopy(realPath(path), original, root) : path);
  const grants = profile?.filesystem.map((grant) => ({ ...grant, root: realPath(grant.root) }));

  function rootsFor(access: Access): string[] {
    if (!grants) return [root];
    return grants
      .filter(({ mode }) => GRANTED_BY[access].includes(mode))
      .map((grant) => (isWithin(grant.root, root) ? root : grant.root))
      .filter((folder) => isWithin(root, folder));
  }

  function objection(path: string, real: string, access: Access): Failure | undefined {
    if (!isWithin(root, real)) return new Failure('outside_workdir', `${path} is outside the working folder, ${root}.`);
    if (isWithin(home, real)) return new Failure('protected_path', `${path} is in Repertoire's data folder.`);
    if (access === 'write' && [real, resolve(root, path)].some(isInGitFolder)) {
      return new Failure('protected_path', `${path} is in .git, where a change could make Git run a command.`);
    }
    if (profile && !rootsFor(access).some((folder) => isWithin(folder, real))) {
      return forbiddenBy(profile, `${access} access to ${real}`, 'filesystem');
    }
    return undefined;
  }

  function admit(path: string, real: string, access: Access): string {
    const failure = objection(path, real, access);
    if (failure) throw failure;
    // Otherwise a write would make an empty substitute for it.
    if (!existsSync(root))
      throw new Failure(
        'missing_workdir',
        `The working folder, ${root}, does not exist. Put it back, then resume the run.`,
      );
    return real;
  }

  return {
    root,
    rootsFor,
    locate: (path, access) => admit(path, follow(resolve(root, path)), access),
    locateEntry(path, access) {
      const full = resolve(root, path);
      return admit(path, full === original ? root : join(follow(dirname(full)), basename(full)), access);
    },
    allows: (real, access) => !objection(real, real, access),
    show: (real) => relative(root, real).split(sep).join('/') || '.',
  };
}
