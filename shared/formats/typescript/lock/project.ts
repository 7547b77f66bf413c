import { Failure } from '../../../failure';
import { type Json, parseJson } from '../../../json';
import { decodeText } from '../../../text';
import type { ProgramSource } from '../../format';
import { MANIFEST, manifestOf } from '../modules';
import { type Lock, UnreadableLock } from './lock';
import { readNpmLock } from './npm';
import { readPnpmLock } from './pnpm';
import { readYarnLock } from './yarn';

/** A source's package.json and lock file. */
export interface Project {
  manifest: Json;
  lock: Lock;
  lockFile: string;
  /** The command that adds a package, and the one that brings the lock up to date. */
  add: string;
  install: string;
}

type Manager = Pick<Project, 'add' | 'install'> & { read(text: string, workspace: string): Lock };

const NPM: Manager = { add: 'npm install', install: 'npm install', read: readNpmLock };

const MANAGERS: Record<string, Manager> = {
  'npm-shrinkwrap.json': NPM,
  'package-lock.json': NPM,
  'pnpm-lock.yaml': { add: 'pnpm add', install: 'pnpm install', read: readPnpmLock },
  'yarn.lock': { add: 'yarn add', install: 'yarn install', read: readYarnLock },
};

/** Throws a `Failure` that says why the package `name` cannot be had. */
export function openProject(source: ProgramSource, name: string): Project {
  const keys = manifestOf(source);
  if (!keys) {
    const remedy = `Run "npm init -y" and "npm install ${name}" in the program's folder.`;
    const cause = `${name} is a package, and the program's source has no ${MANIFEST}. One above a bound folder is not read.`;
    throw new Failure('no_lock_file', `${cause} ${remedy}`);
  }
  const { lock: lockFile, workspace } = keys;
  if (!lockFile) {
    const remedy = `Run "npm install ${name}" beside it, and keep the package-lock.json that it writes.`;
    throw new Failure('no_lock_file', `${keys.manifest} has no lock file to say which ${name} is meant. ${remedy}`);
  }
  const manifest = readManifest(source, keys.manifest);
  const manager = MANAGERS[lockFile.replace(/.*\//, '')];
  const lock = reading(lockFile, () => {
    if (!manager) throw new UnreadableLock('is of a kind that cannot be read');
    const text = textOf(source, lockFile);
    if (/^<{7} /m.test(text)) throw new UnreadableLock('holds a merge conflict');
    return manager.read(text, workspace);
  });
  const { add, install } = manager ?? NPM;
  return {
    manifest,
    lockFile,
    add,
    install,
    // An entry is parsed when it is asked for.
    lock: {
      direct: (...request) => reading(lockFile, () => lock.direct(...request)),
      entry: (id) => reading(lockFile, () => lock.entry(id)),
    },
  };
}

function textOf({ files }: ProgramSource, key: string): string {
  try {
    return decodeText(files.get(key) ?? new Uint8Array())
      .split(/\r\n?|\n/)
      .map((line) => line.trimEnd())
      .join('\n');
  } catch {
    throw new UnreadableLock('is not UTF-8');
  }
}

function readManifest(source: ProgramSource, key: string): Json {
  try {
    return parseJson(textOf(source, key));
  } catch {
    throw new Failure('bad_manifest', `${key} is not valid JSON, so no package can be imported. Correct it.`);
  }
}

function reading<Result>(lockFile: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof UnreadableLock)) throw error;
    throw new Failure('bad_lock_file', `${lockFile} ${error.message}. Write a new one with npm, pnpm or Yarn 1.`);
  }
}
