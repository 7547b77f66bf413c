import { lstatSync, readFileSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { authoring, FileContents } from '#shared/contract/authoring';
import type { Service } from '#shared/contract/procedure';
import { Failure } from '#shared/failure';
import { inMiB, LIMITS } from '#shared/limits';
import { sha256 } from '../base/digest';
import { makeFolderDurably, renameDurably, writeDurably } from '../base/durable';
import { isWithin } from '../base/paths';
import { repositoriesFolder } from '../catalog/published/publications';
import { fileText } from '../catalog/reading/file-text';
import type { Formats } from '../formats';
import type { Foundation } from '../foundation';
import { inStyleOf, withPlainEndings } from './line-endings';
import { fileOf, type Location, locationOf } from './location';

export type Editing = Pick<
  Service<typeof authoring>,
  'readFile' | 'writeFile' | 'renameFile' | 'removeFile' | 'unsavedEdits' | 'keepEdit'
>;

/** The files of a program that is open in the editor. */
export function createEditing({ db, home, resources, formats }: Foundation & { formats: Formats }): Editing {
  function editableLocation(path: string): Location {
    const location = locationOf(formats, path);
    const kept = [repositoriesFolder(home), join(realpathSync(resources), 'starters')];
    if (!kept.some((folder) => isWithin(folder, location.path))) return location;
    throw new Failure('read_only', 'Starters and published revisions are not edited in place. Make a copy to edit.');
  }

  return {
    readFile: async ({ path, file }) => contentsOf(bytesAt(fileOf(locationOf(formats, path), file), file)),
    async writeFile({ path, file, text, basedOn }) {
      const location = editableLocation(path);
      const target = fileOf(location, file);
      const before = bytesAt(target, file);
      if (before && basedOn === null) throw nameTaken(file);
      const current = contentsOf(before);
      if (before && current.text === text) return current;
      if (current.version !== basedOn) {
        throw new Failure(
          'changed_on_disk',
          `${file} has changed on disk since you began to edit it, so it was not saved.`,
        );
      }
      const after = Buffer.from(inStyleOf(before?.toString() ?? '', text));
      refuseLarge(file, after.length);
      await makeFolderDurably(dirname(target));
      await writeDurably(target, after, { mode: before && lstatSync(target).mode & 0o7777 });
      return contentsOf(after);
    },
    async renameFile({ path, file, to }) {
      const location = editableLocation(path);
      const [source, target] = [movableFileOf(location, file), fileOf(location, to)];
      const [moved, taken] = [source, target].map((name) => lstatSync(name, { throwIfNoEntry: false }));
      if (!moved) throw new Failure('not_found', `The program has no file ${file}.`);
      // On a disk that ignores case, a file's new spelling already names it.
      if (taken && taken.ino !== moved.ino) throw nameTaken(to);
      await renameDurably(source, target);
    },
    removeFile: async ({ path, file }) => rm(movableFileOf(editableLocation(path), file), { force: true }),
    unsavedEdits: async ({ path }) =>
      db
        .all<{ file: string; edit: string }>('SELECT file, edit FROM unsaved_edits WHERE path = ?', path)
        .map(({ file, edit }) => [file, JSON.parse(edit)]),
    async keepEdit({ path, file, edit }) {
      if (edit) db.run('INSERT OR REPLACE INTO unsaved_edits VALUES (?, ?, ?)', path, file, JSON.stringify(edit));
      else db.run('DELETE FROM unsaved_edits WHERE path = ? AND file = ?', path, file);
    },
  };
}

function movableFileOf(location: Location, file: string): string {
  if (file !== location.main) return fileOf(location, file);
  throw new Failure('main_file', `${file} is what makes this a program, and cannot be renamed or removed here.`);
}

function bytesAt(target: string, file: string): Buffer | undefined {
  const stats = lstatSync(target, { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (!stats.isFile()) throw new Failure('exists', `${file} is a folder or a special file. Choose another name.`);
  refuseLarge(file, stats.size);
  return readFileSync(target);
}

function contentsOf(bytes?: Uint8Array): FileContents {
  if (!bytes) return { text: '', version: null };
  const text = fileText(bytes);
  return { text: text && withPlainEndings(text), version: sha256(bytes) };
}

const nameTaken = (file: string): Failure => new Failure('exists', `${file} already exists. Choose another name.`);

function refuseLarge(file: string, bytes: number): void {
  if (bytes <= LIMITS.sourceBytes) return;
  throw new Failure('file_too_large', `${file} is past the editor's limit of ${inMiB(LIMITS.sourceBytes)}.`);
}
