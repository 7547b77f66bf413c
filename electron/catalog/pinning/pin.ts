import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { ProgramReference } from '#shared/contract/catalog';
import { Failure } from '#shared/failure';
import type { BuildOptions, Description } from '#shared/formats/format';
import { type Access, needsIn } from '#shared/needs';
import { foldForSearch } from '#shared/search';
import type { Formats } from '../../formats';
import type { Database } from '../../store/database';
import { loadSnapshot } from '../../store/snapshots';
import type { Entry } from '../entries/entries';
import { asCalledBy, type Names, resolve, type Target } from '../entries/names';
import { refusal, widening } from '../entries/obstacles';
import { looksLikeCommit, type Publication } from '../published/publications';
import { authoredPart, type Checked, checkProgram, diagnosticLine, requireValid } from '../reading/check';
import { draftInTree } from '../reading/gather';
import type { Draft, ProgramReader } from '../reading/read';
import { parseReference } from '../reference';
import { buildSnapshot } from './build';
import { type Frozen, freeze, type Locator, type Unfrozen } from './freeze';
import { locateBeside } from './siblings';

export interface PinnedProgram extends Frozen {
  description: Description;
  /** Only for a program named by its path, since nobody need have seen these in the catalog or at the gate. */
  warnings?: string[];
}

export interface Pinner {
  pin(request: ProgramReference | { path: string }, options?: BuildOptions): Promise<PinnedProgram>;
  /** As `pin`, but it builds and installs nothing, so its snapshot is only to be looked at. */
  inspect(request: ProgramReference | { path: string }): Promise<PinnedProgram>;
  /** Finds a dependency in the catalog. */
  locate: Locator;
  /** The authored bytes that a target stands for, as they are now. */
  draftOf(target: Target): Promise<Draft>;
  check(target: Target): Promise<Checked>;
}

export interface PinnerDeps {
  db: Database;
  formats: Formats;
  read: ProgramReader;
  /** Ends any build that is under way. */
  closing: AbortSignal;
  /** `fresh` scans first. */
  names(fresh: boolean): Promise<Names>;
}

/** With `names`, it suggests one that differs only as a search would overlook. */
export function notInCatalog(reference: string, names: Names = new Map()): Failure {
  const folded = foldForSearch(reference);
  const alike = [...names.keys()].find((name) => foldForSearch(name) === folded);
  const hint = alike ? ` Did you mean ${alike}?` : '';
  return new Failure('not_found', `There is no program ${reference} in the catalog.${hint}`);
}

/** A scan may be out of date, so a program that is not published is read and checked again here before it can run. */
export function createPinner({ db, formats, read, closing, names }: PinnerDeps): Pinner {
  async function usable(reference: string): Promise<Target | undefined> {
    const cached = resolve(await names(false), reference);
    const target = cached && !cached.entry.obstacle ? cached : resolve(await names(true), reference);
    if (target?.entry.obstacle) throw refusal(reference, target.entry.obstacle);
    return target;
  }

  async function required(reference: string): Promise<Target> {
    const target = await usable(reference);
    if (!target) throw notInCatalog(reference, await names(false));
    return target;
  }

  async function readInPlace(path: string): Promise<Draft> {
    if (existsSync(path) && realpathSync(path) !== path) {
      throw new Failure('symlink', `${path} now lies behind a symbolic link. Put the real folder in its place.`);
    }
    return read(path);
  }

  async function draftOf({ entry, publication }: Target): Promise<Draft> {
    if (!publication) return readInPlace(entry.path);
    const snapshot = loadSnapshot(db, publication.snapshot);
    const format = formats.get(snapshot.format);
    return { format, source: authoredPart({ format, source: snapshot.source }) };
  }

  const check: Pinner['check'] = async (target) =>
    checkProgram(await draftOf(target), { historical: target.publication !== undefined });

  /** Freshly read files count as the entry only if they keep its name and ask for no more than it is authorized for. */
  function asEntry(entry: Entry, checked: Checked): Unfrozen {
    const { name } = entry.facts;
    const program = requireValid(checked);
    if (program.description.name !== name) {
      throw new Failure('not_found', `${name} is now called ${program.description.name}. Refresh the catalog.`);
    }
    const checkAccess = (asked: Access): void => {
      const obstacle = widening(asked, entry.authorization);
      if (obstacle) throw refusal(name, obstacle);
    };
    return { program, locate: (reference) => locate(asCalledBy(entry, reference)), checkAccess };
  }

  function frozenOf(publication: Publication): Frozen {
    const { snapshot, commit } = publication;
    return { snapshot: { ...loadSnapshot(db, snapshot), revision: commit }, ...needsIn(publication) };
  }

  const locate: Locator = async (reference) => {
    const target = await required(reference);
    return target.publication ? frozenOf(target.publication) : asEntry(target.entry, await check(target));
  };

  async function pinUnfrozen(unfrozen: Unfrozen): Promise<PinnedProgram> {
    return { ...(await freeze(unfrozen)), description: unfrozen.program.description };
  }

  async function pinPublished(publication: Publication): Promise<PinnedProgram> {
    const frozen = frozenOf(publication);
    const { format, source } = frozen.snapshot;
    const checked = await checkProgram({ format: formats.get(format), source }, { historical: true });
    return { ...frozen, description: requireValid(checked).description };
  }

  async function pinPath(path: string): Promise<PinnedProgram> {
    const draft = await read(path);
    const program = requireValid(await checkProgram(draft, { mayLackTests: true }));
    const pinned = await pinUnfrozen({ program, locate: locateBeside({ formats, read }, dirname(draft.path), locate) });
    return { ...pinned, warnings: program.report.diagnostics.map(diagnosticLine) };
  }

  async function pinWorkingCopy(name: string): Promise<PinnedProgram> {
    const { entry } = await required(name);
    if (entry.publications.length > 0 && !entry.workingCopy)
      throw new Failure('not_found', `${name} has no working copy.`);
    return pinUnfrozen(asEntry(entry, await checkProgram(await readInPlace(entry.workingCopy ?? entry.path))));
  }

  /** A commit that was made with Git and never published, in the program's own repository or its working copy's. */
  async function pinOldCommit(reference: string): Promise<PinnedProgram> {
    const { name, selector = '' } = parseReference(reference);
    const entry = looksLikeCommit(selector) ? (await usable(name))?.entry : undefined;
    const repositories = [entry?.path, entry?.workingCopy].flatMap((path) =>
      path && existsSync(join(path, '.git')) ? path : [],
    );
    if (!entry || repositories.length === 0) throw notInCatalog(reference, await names(false));
    const { source } = await draftOf({ entry, publication: entry.publications[0] });
    const format = formats.get(entry.facts.format);
    const { readRevision } = await import('../published/repository');
    const found = await Promise.all(repositories.map((folder) => readRevision(folder, selector, format.layout)));
    const old = found.find((revision) => revision !== undefined);
    if (!old) throw notInCatalog(reference);
    const checked = await checkProgram(await draftInTree(format, source.entry, old.files), { historical: true });
    const pinned = await pinUnfrozen(asEntry(entry, checked));
    return { ...pinned, snapshot: { ...pinned.snapshot, revision: old.commit } };
  }

  async function inspect(request: ProgramReference | { path: string }): Promise<PinnedProgram> {
    if ('path' in request) return pinPath(request.path);
    if (request.workingCopy) return pinWorkingCopy(request.name);
    const target = await usable(request.name);
    if (!target) return pinOldCommit(request.name);
    return target.publication
      ? pinPublished(target.publication)
      : pinUnfrozen(asEntry(target.entry, await check(target)));
  }

  const pin: Pinner['pin'] = async (request, { onOutput, signal = closing } = {}) => {
    const pinned = await inspect(request);
    const options = { onOutput, signal: AbortSignal.any([closing, signal]) };
    return { ...pinned, snapshot: await buildSnapshot(formats, pinned.snapshot, options) };
  };

  return { pin, inspect, locate, draftOf, check };
}
