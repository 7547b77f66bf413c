import { existsSync, readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import type { Update } from '#shared/contract/authoring';
import { Failure } from '#shared/failure';
import type { ProgramSource } from '#shared/formats/format';
import { isRecordingOf, recordingFile, testNameOf } from '#shared/recordings/names';
import type { Publication } from '../catalog/published/publications';
import { authoredPart, checkProgram } from '../catalog/reading/check';
import { factsOf } from '../catalog/reading/facts';
import { isCompanion } from '../catalog/reading/list-files';
import { type Draft, readerOf } from '../catalog/reading/read';
import type { Formats } from '../formats';
import type { Foundation } from '../foundation';
import type { Database } from '../store/database';
import { loadSnapshot } from '../store/snapshots';
import { listedRevisions } from './history';
import { editableLocation, fileOf, type Location, saveFile } from './location';
import { mergeFiles, type Sides } from './merge';
import { originOf, saveOrigin } from './origin';

type Files = ProgramSource['files'];

/** Brings what was published since a working copy's origin into it, and keeps its own changes. */
export async function updateWorkingCopy(deps: Foundation & { formats: Formats }, typed: string): Promise<Update> {
  const { db, events } = deps;
  const location = editableLocation(deps, typed);
  const { path } = location;
  const draft = await readerOf(deps)(path);
  const checked = await checkProgram(draft);
  const { name } = factsOf(checked);
  const publications = listedRevisions(db, name);
  const [latest] = publications;
  if (!latest) throw new Failure('not_published', `${name} is not published, so there is nothing to update to.`);
  const origin = originOf(db, { path, digest: checked.digest }, publications);
  if (!origin) {
    throw new Failure(
      'unknown_origin',
      `${path} is not known to come from a revision of ${name}, so its own changes cannot be told apart. Compare the two by hand.`,
    );
  }

  const sides = { base: filesFor(db, draft, origin), mine: draft.source.files, theirs: filesFor(db, draft, latest) };
  const { changed, conflicts } = mergeFiles(location.root ? amongOthers(location, sides) : sides);
  const targets = [...changed].map(([file, bytes]) => ({ target: fileOf(location, file), bytes }));
  for (const { target, bytes } of targets) await (bytes ? saveFile(target, bytes) : rm(target));
  saveOrigin(db, path, latest.commit);
  events.changed('workspaces');
  return { name, revision: latest.commit, changed: [...changed.keys()], conflicts };
}

/**
 * A program that imports lies among files that are not its own. One that it no longer imports is left where it is, and
 * one that it now imports may be there already.
 */
function amongOthers(location: Location, { base, mine, theirs }: Sides<Files>): Sides<Files> {
  const { layout, main } = location;
  const isOwn = (file: string): boolean => layout.kind === 'file' && isCompanion(layout, main, file);
  const present = [...theirs.keys()]
    .map((file) => ({ file, target: fileOf(location, file) }))
    .filter(({ file, target }) => !mine.has(file) && existsSync(target))
    .map(({ file, target }) => [file, readFileSync(target)] as const);
  return {
    base: new Map([...base].filter(([file]) => theirs.has(file) || isOwn(file))),
    mine: new Map([...mine, ...present]),
    theirs,
  };
}

/** A revision's files as they would stand in this working copy: under its file names, and without the gate's pins. */
function filesFor(db: Database, { format, source: mine }: Draft, revision: Publication): Files {
  const { name, source: stored, format: id } = loadSnapshot(db, revision.snapshot);
  if (id !== format.id) {
    throw new Failure('other_format', `${name} is now published in another format. Edit a copy of it instead.`);
  }
  const { layout } = format;
  const source = authoredPart({ format, source: stored });
  const { files } = format.pin?.(source, new Map()) ?? source;
  if (layout.kind === 'folder') return files;
  const [theirs = [], own = []] = [source, mine].map(({ entry }) => [entry, ...layout.companionsOf(entry)]);
  const ownName = (file: string): string =>
    isRecordingOf(layout, source.entry, file)
      ? recordingFile(layout, mine.entry, testNameOf(file))
      : (own[theirs.indexOf(file)] ?? file);
  return new Map([...files].map(([file, bytes]) => [ownName(file), bytes]));
}
