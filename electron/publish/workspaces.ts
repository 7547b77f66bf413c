import { existsSync, lstatSync, readdirSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { authoring, Workspace } from '#shared/contract/authoring';
import type { Service } from '#shared/contract/procedure';
import { Failure } from '#shared/failure';
import type { Format, ProgramSource } from '#shared/formats/format';
import { placeOf } from '#shared/formats/source-paths';
import { contentDigest } from '../base/digest';
import { typedPath } from '../base/paths';
import type { Catalog } from '../catalog';
import { folderName } from '../catalog/published/publications';
import { checkProgram, reportOn } from '../catalog/reading/check';
import { factsOf } from '../catalog/reading/facts';
import { importRules } from '../catalog/reading/list-files';
import { draftsFolder } from '../catalog/reading/roots';
import { isScopedPath } from '../catalog/reading/scoped-path';
import type { Formats } from '../formats';
import type { Foundation } from '../foundation';
import { addedFiles } from './helper-files';
import { listedRevisions } from './history';
import { fileOf, locationOf } from './location';
import { hasContent, originOf, revisionsSince, saveOrigin, type WorkingCopy } from './origin';
import { editsOf } from './unsaved';

export type Workspaces = Pick<
  Service<typeof authoring>,
  'open' | 'workspace' | 'create' | 'recent' | 'copy' | 'validate'
>;

const MOST_RECENT = 30;

/** Programs on disk, opened for editing. */
export function createWorkspaces(deps: Foundation & { formats: Formats; catalog: Catalog }): Workspaces {
  const { db, events, home, formats, catalog } = deps;

  /** Each single file gets a folder of its own, because companions may be shared by all programs in one. */
  function folderFor({ id, layout }: Format, name: string): string {
    return join(draftsFolder(home), id, layout.kind === 'file' ? folderName(name) : '');
  }

  async function describe(typed: string): Promise<Workspace> {
    const location = locationOf(deps, typed);
    const { path, main } = location;
    const draft = await catalog.read(path);
    const { name, digest } = factsOf(await checkProgram(draft));
    const files = [...new Set([...draft.source.files.keys(), ...addedFiles(db, location)])];
    return { path, format: draft.format.id, name, files, mainFile: main, digest, ...standing(name, { path, digest }) };
  }

  function standing(name: string, copy: WorkingCopy): Pick<Workspace, 'published' | 'behind'> {
    const publications = listedRevisions(db, name);
    const published = publications[0]?.commit;
    const origin = originOf(db, copy, publications);
    if (!origin) return { published };
    // An origin that is told by the files' content could not be told after the next edit.
    saveOrigin(db, copy.path, origin.commit);
    const missed = revisionsSince(origin, publications).map(({ commit, message }) => ({ commit, message }));
    return { published, behind: missed.length > 0 ? { origin: origin.commit, missed } : undefined };
  }

  async function open(path: string): Promise<Workspace> {
    const workspace = await describe(path);
    db.run('INSERT OR REPLACE INTO workspaces VALUES (?)', workspace.path);
    return workspace;
  }

  return {
    open: ({ path }) => open(path),
    workspace: ({ path }) => describe(path),
    async create({ name, format: id, folder }) {
      const format = formats.get(id);
      const source = format.template(name);
      return open(await writeProgram(folder ? typedPath(folder) : folderFor(format, name), format, source));
    },
    async recent() {
      const rows = db.all<{ path: string }>('SELECT path FROM workspaces ORDER BY rowid DESC LIMIT ?', MOST_RECENT);
      const opened = await Promise.allSettled(rows.map(({ path }) => describe(path)));
      return opened.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
    },
    async copy({ programId }) {
      const target = await catalog.find(programId);
      const { format, source } = await catalog.draftOf(target);
      const folder = folderFor(format, target.entry.facts.name);
      const earlier = earlierCopy(folder, format, source);
      if (earlier) {
        const { source: old } = await catalog.read(earlier);
        const [digest, files] = [contentDigest(old), old.files];
        const isPublished = target.entry.publications.some((revision) => hasContent(revision, digest));
        // A draft that holds unpublished work is opened as it is.
        const location = locationOf(deps, earlier);
        const isClean = editsOf(db, earlier).size === 0 && addedFiles(db, location).every((file) => files.has(file));
        if (!isPublished || !isClean) return open(earlier);
        for (const file of [...files.keys()].map((name) => fileOf(location, name))) await rm(file);
      }
      const path = join(folder, placeOf(source, source.entry));
      await writeFiles(format.layout.kind === 'folder' ? path : dirname(path), source, 'w');
      events.changed('workspaces');
      return open(path);
    },
    validate: async ({ path, unsaved }) => reportOn(await catalog.read(path, unsaved)),
  };
}

/** A program that imports from above lies in a subfolder of its draft, and not in the same one in every revision. */
function earlierCopy(folder: string, { layout }: Format, { entry }: ProgramSource): string | undefined {
  const inner =
    importRules(layout) && existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  return [entry, ...inner.filter((place) => basename(place) === entry)]
    .map((place) => join(folder, place))
    .find(existsSync);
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
