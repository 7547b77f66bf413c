import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { chmod, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { authoring, Workspace } from '#shared/contract/authoring';
import type { Service } from '#shared/contract/procedure';
import { Failure } from '#shared/failure';
import type { Format, ProgramSource } from '#shared/formats/format';
import { inMiB, LIMITS } from '#shared/limits';
import { encodeText } from '#shared/text';
import type { Catalog } from '../catalog';
import { checkProgram } from '../catalog/check';
import { contentDigest } from '../catalog/digest';
import { factsOf } from '../catalog/facts';
import { fileText } from '../catalog/file-text';
import { belongsTo, mainFile } from '../catalog/listing';
import { folderName, repositoriesFolder, repositoryOf } from '../catalog/publications';
import { locateProgram, readProgram } from '../catalog/read';
import { isScopedPath } from '../catalog/scoped-path';
import type { Formats } from '../formats';
import type { Foundation } from '../foundation';
import { isWithin, typedPath } from '../paths';
import { durableFiles } from './durable-fs';

export type Workspaces = Omit<Service<typeof authoring>, 'test' | 'publish' | 'history' | 'changes' | 'restore'>;

const MOST_RECENT = 30;

/** Programs on disk, opened for editing. */
export function createWorkspaces(deps: Foundation & { formats: Formats; catalog: Catalog }): Workspaces {
  const { db, home, formats, catalog } = deps;

  /** Each single file gets a folder of its own, because companions may be shared by all programs in one. */
  function draftsFolder({ id, layout }: Format, name: string): string {
    return join(home, 'drafts', id, layout.kind === 'file' ? folderName(name) : '');
  }

  function locate(typed: string): { format: Format; path: string; base: string } {
    const { format, path } = locateProgram(formats, typed);
    const base = format.layout.kind === 'folder' ? path : dirname(path);
    const main = mainFile(format.layout, basename(path));
    if (!existsSync(join(base, main))) throw new Failure('not_found', `${path} is not a program: it has no ${main}.`);
    return { format, path, base };
  }

  /** The real path of one of the program's files, which need not exist yet. */
  function fileOf(program: string, file: string): string {
    const { format, path, base } = locate(program);
    const target = join(base, file);
    if (!isScopedPath(file) || !belongsTo(format.layout, basename(path), file) || passesLink(target)) {
      throw new Failure('outside_program', `${file} is not a file of the program at ${path}.`);
    }
    return target;
  }

  function editableFileOf(program: string, file: string): string {
    const target = fileOf(program, file);
    if (
      [repositoriesFolder(home), join(realpathSync(deps.resources), 'starters')].some((kept) => isWithin(kept, target))
    ) {
      throw new Failure('read_only', 'Starters and published revisions are not edited in place. Make a copy to edit.');
    }
    return target;
  }

  async function describe(typed: string): Promise<Workspace> {
    const draft = await readProgram(formats, locate(typed).path);
    const { name } = factsOf(await checkProgram(draft));
    const published = await (await import('./repository')).headOf(repositoryOf(home, name));
    return { path: draft.path, format: draft.format.id, name, files: [...draft.source.files.keys()], published };
  }

  async function open(path: string): Promise<Workspace> {
    const workspace = await describe(path);
    db.run('INSERT OR REPLACE INTO workspaces VALUES (?)', workspace.path);
    return workspace;
  }

  return {
    open: ({ path }) => open(path),
    async create({ name, format: id, folder }) {
      const format = formats.get(id);
      const source = format.template(name);
      return open(await writeProgram(folder ? typedPath(folder) : draftsFolder(format, name), format, source));
    },
    async recent() {
      const rows = db.all<{ path: string }>('SELECT path FROM workspaces ORDER BY rowid DESC LIMIT ?', MOST_RECENT);
      const opened = await Promise.allSettled(rows.map(({ path }) => describe(path)));
      return opened.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
    },
    async copy({ programId }) {
      const target = await catalog.find(programId);
      const { format, source } = await catalog.draftOf(target);
      const folder = draftsFolder(format, target.entry.facts.name);
      const path = join(folder, source.entry);
      if (existsSync(path)) {
        const digest = contentDigest((await readProgram(formats, path)).source);
        const isPublished = target.entry.publications.some((old) => [old.digest, old.authoredDigest].includes(digest));
        // A draft that holds unpublished work is opened as it is.
        if (!isPublished) return open(path);
        for (const file of (await describe(path)).files.map((name) => fileOf(path, name))) await rm(file);
      }
      await writeFiles(format.layout.kind === 'folder' ? path : folder, source, 'w');
      return open(path);
    },
    async readFile({ path, file }) {
      const target = fileOf(path, file);
      const stats = lstatSync(target, { throwIfNoEntry: false });
      if (!stats?.isFile()) throw new Failure('not_found', `The program has no file ${file}.`);
      refuseLarge(file, stats.size);
      return { text: fileText(await readFile(target)) };
    },
    async writeFile({ path, file, text }) {
      const target = editableFileOf(path, file);
      refuseLarge(file, Buffer.byteLength(text));
      const before = lstatSync(target, { throwIfNoEntry: false });
      if (before?.isDirectory()) throw new Failure('exists', `${file} is a folder. Choose another name.`);
      await durableFiles(locate(path).base).write(target, text);
      if (before) await chmod(target, before.mode);
    },
    async removeFile({ path, file }) {
      const { format, path: program } = locate(path);
      if (file === mainFile(format.layout, basename(program))) {
        throw new Failure('main_file', `${file} is what makes this a program, and cannot be removed.`);
      }
      await rm(editableFileOf(path, file), { force: true });
    },
    async validate({ path, unsaved = {} }) {
      const draft = await readProgram(formats, path);
      const files = new Map(draft.source.files);
      for (const [file, text] of Object.entries(unsaved)) files.set(file, encodeText(text));
      return (await checkProgram({ ...draft, source: { ...draft.source, files } })).report;
    },
  };
}

async function writeProgram(folder: string, { layout }: Format, source: ProgramSource): Promise<string> {
  if (![source.entry, ...source.files.keys()].every(isScopedPath) || source.entry.includes('/')) {
    throw new Failure('bad_name', `${source.entry} cannot be the name of a file. Choose another name.`);
  }
  const path = join(folder, source.entry);
  const claimed = layout.kind === 'folder' ? [path] : [...source.files.keys()].map((file) => join(folder, file));
  const taken = claimed.find((place) => lstatSync(place, { throwIfNoEntry: false }));
  if (taken) throw new Failure('exists', `${taken} already exists. Choose another name or folder.`);
  await writeFiles(layout.kind === 'folder' ? path : folder, source, 'wx');
  return path;
}

async function writeFiles(base: string, { files }: ProgramSource, flag: string): Promise<void> {
  for (const [file, bytes] of files) {
    await mkdir(dirname(join(base, file)), { recursive: true });
    await writeFile(join(base, file), bytes, { flag });
  }
}

function passesLink(path: string): boolean {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats ? stats.isSymbolicLink() || realpathSync(path) !== path : passesLink(dirname(path));
}

function refuseLarge(file: string, bytes: number): void {
  if (bytes <= LIMITS.sourceBytes) return;
  throw new Failure('file_too_large', `${file} is past the editor's limit of ${inMiB(LIMITS.sourceBytes)}.`);
}
