import { lstatSync, readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import type { authoring, Edit, FileContents } from '#shared/contract/authoring';
import type { Service } from '#shared/contract/procedure';
import { Failure } from '#shared/failure';
import { inMiB, LIMITS } from '#shared/limits';
import { sha256 } from '../base/digest';
import { renameDurably } from '../base/durable';
import { fileText } from '../catalog/reading/file-text';
import type { Formats } from '../formats';
import type { Foundation } from '../foundation';
import { noteAdded, refuseShared } from './helper-files';
import { inStyleOf, withPlainEndings } from './line-endings';
import { editableLocation, fileOf, type Location, locationOf, saveFile } from './location';
import { editsOf, keepEdit, settleEdit } from './unsaved';

export type Editing = Pick<Service<typeof authoring>, 'readFile' | 'writeFile' | 'renameFile' | 'removeFile'>;

/** The files of a program that is open in the editor. */
export function createEditing(deps: Foundation & { formats: Formats }): Editing {
  const { db, events } = deps;
  return {
    readFile: async ({ path, file }) => contentsOf(bytesAt(fileOf(locationOf(deps, path), file), file)),
    async writeFile({ path, file, ...edit }) {
      const location = editableLocation(deps, path);
      const saved = await save(location, file, edit);
      if (edit.basedOn === null) noteAdded(db, location, file);
      events.changed('workspaces');
      settleEdit(deps, { path, file }, edit, saved.version);
      return saved;
    },
    async renameFile({ path, file, to }) {
      const location = editableLocation(deps, path);
      const [source, target] = [movableFileOf(location, file), fileOf(location, to)];
      const [moved, taken] = [source, target].map((name) => lstatSync(name, { throwIfNoEntry: false }));
      if (!moved) throw new Failure('not_found', `The program has no file ${file}.`);
      // On a disk that ignores case, a file's new spelling already names it.
      if ((taken && taken.ino !== moved.ino) || (to !== file && editsOf(db, path).has(to))) throw nameTaken(to);
      await refuseShared(deps.formats, location, file);
      await renameDurably(source, target);
      noteAdded(db, location, to);
      db.run('UPDATE unsaved_edits SET file = ? WHERE path = ? AND file = ?', to, path, file);
      events.changed('workspaces');
      events.changed('drafts');
    },
    async removeFile({ path, file }) {
      const location = editableLocation(deps, path);
      const target = movableFileOf(location, file);
      await refuseShared(deps.formats, location, file);
      await rm(target, { force: true });
      events.changed('workspaces');
      keepEdit(deps, { path, file }, null);
    },
  };
}

async function save(location: Location, file: string, { text, basedOn }: Edit): Promise<FileContents> {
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
  await saveFile(target, after);
  return contentsOf(after);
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
