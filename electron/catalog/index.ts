import type { Clash, catalog, Catalog as Listing, Missing, ProgramDetail } from '#shared/contract/catalog';
import type { Service } from '#shared/contract/procedure';
import { Failure } from '#shared/failure';
import { closureOf } from '#shared/formats/snapshot';
import { type Needs, needsIn } from '#shared/needs';
import type { Formats } from '../formats';
import type { Foundation } from '../foundation';
import type { AuthorizationRecord } from './authorizations';
import { absentRecords } from './entries/absent';
import type { Entry } from './entries/entries';
import { resolve, type Target } from './entries/names';
import { clashOf, type Newcomer } from './entries/namesakes';
import { refusal } from './entries/obstacles';
import { createPatcher } from './entries/patches';
import { createSetup, type Installation, needsSetup } from './entries/setup';
import { createViews, type View } from './entries/view';
import { workingCopyOf } from './entries/working-copy';
import { createPinner, notInCatalog, type Pinner } from './pinning/pin';
import { listUnpublished, unpublish } from './published/unpublish';
import { fileText } from './reading/file-text';
import { type ProgramReader, readerOf } from './reading/read';
import { changeCatalog, saveFavorite, workingCopies } from './records';
import { createScopes } from './scanning/scopes';

export type { PinnedProgram } from './pinning/pin';

export interface Catalog extends Service<typeof catalog>, Pick<Pinner, 'inspect' | 'locate' | 'draftOf' | 'check'> {
  list(): Promise<Listing>;
  /** Rejects when the scan fails, and `list` keeps the last good catalog. */
  refresh(): Promise<Listing>;
  /**
   * Freezes an authorized program, or the one at a path, with its dependencies. Rejects with what stands in the way,
   * but never for set-up, which matters only where it runs.
   */
  pin: Pinner['pin'];
  /** Reads the program at a path, as far as its source reaches. */
  read: ProgramReader;
  /** The connections and MCP servers that a run in this data folder would lack. */
  missing(needs: Needs): Missing[];
  /** Throws `needs_setup` when there are any. */
  requireSetUp(name: string, needs: Needs): void;
  /** The whole catalog, once every source has been scanned. */
  settled(): Promise<View>;
  /** What an id, `NAME`, `NAME@VERSION` or `NAME@COMMIT` stands for, usable or not. */
  find(reference: string): Promise<Target>;
  detail(target: Target): Promise<ProgramDetail>;
  /** What is authorized or revoked, and not in the catalog now. */
  absent(): Promise<AuthorizationRecord[]>;
  /** What publishing a program would do to the others of its name. */
  clashOf(newcomer: Newcomer): Promise<Clash | undefined>;
  /** Scans one source again. */
  rescan(sourceId: string): Promise<void>;
  close(): Promise<void>;
}

export function createCatalog(deps: Foundation & { formats: Formats; installation: Installation }): Catalog {
  const { db, events, formats, resident } = deps;
  const scopes = createScopes(deps);
  const setup = createSetup(deps, deps.installation);
  const views = createViews(deps, scopes, setup);
  const patcher = createPatcher();
  const read = readerOf(deps);
  const closing = new AbortController();
  const { pin, inspect, locate, draftOf, check } = createPinner({
    db,
    formats,
    read,
    closing: closing.signal,
    names: async (fresh) => (await settled(fresh)).names,
  });

  // Watching starts with the first scan, and a checkout that another process binds has to be watched as well.
  const unsubscribe = events.subscribe(({ kind }) => void (resident && kind === 'changed_elsewhere' && scopes.all()));

  async function finishKilledPublish(): Promise<void> {
    if (db.get('SELECT 1 FROM publish_intents') && db.isFree())
      await (await import('./published/commit')).recoverIfIdle(deps);
  }

  async function settled(fresh = false): Promise<View> {
    await finishKilledPublish();
    await (fresh ? scopes.rescan() : scopes.settled());
    if (fresh) views.checkRepositories();
    return views.current();
  }

  /** The window gets the rows that there are, and hears of the rest as the scan goes on. */
  async function scannedSoFar(): Promise<View> {
    if (!resident) return settled();
    await finishKilledPublish();
    return views.current();
  }

  const list = async (): Promise<Listing> => (await scannedSoFar()).listing;

  async function refresh(): Promise<Listing> {
    const { listing } = await settled(true);
    if (listing.error) throw new Failure('refresh_failed', listing.error);
    return listing;
  }

  async function find(reference: string): Promise<Target> {
    const byId = ({ entries }: View): Entry | undefined => entries.find(({ id }) => id === reference);
    const entry = byId(await scannedSoFar()) ?? byId(await settled());
    const target = entry ? { entry, publication: entry.publications[0] } : resolve((await settled()).names, reference);
    if (!target) throw notInCatalog(reference, (await settled()).names);
    return target;
  }

  async function detail(target: Target): Promise<ProgramDetail> {
    const { entry, publication } = target;
    const { names, summarize } = await views.current();
    const summary = summarize(publication ? asOf(entry, publication) : entry);
    // A program that cannot be read is still shown, with the obstacle that says why.
    const checked = await check(target).catch((error) => (entry.obstacle ? undefined : Promise.reject(error)));
    return {
      ...summary,
      description: checked?.description,
      diagnostics: checked?.report.diagnostics ?? [],
      digest: checked?.digest ?? entry.facts.digest,
      files: [...(checked?.source.files.keys() ?? [])].sort(),
      workingCopy: await workingCopyOf(read, names, target),
    };
  }

  return {
    pin,
    inspect,
    read,
    missing: setup.missing,
    requireSetUp(name, needs) {
      const obstacle = needsSetup(setup.missing(needs));
      if (obstacle) throw refusal(name, obstacle);
    },
    locate,
    draftOf,
    check,
    find,
    detail,
    settled: () => settled(),
    absent: async () => absentRecords(db, (await settled()).names),
    clashOf: async (newcomer) => clashOf((await settled()).names, workingCopies(db), newcomer),
    rescan: scopes.rescan,
    list,
    refresh,
    async *patches(request) {
      yield* patcher(await (request.refresh ? refresh() : list()), request.since);
    },
    show: async ({ id }) => detail(await find(id)),
    async readFile({ id, path }) {
      const bytes = (await draftOf(await find(id))).source.files.get(path);
      if (!bytes) throw new Failure('not_found', `The program has no file ${path}.`);
      return { text: fileText(bytes) };
    },
    async use(reference) {
      const pinned = await inspect(reference);
      const { description, snapshot } = pinned;
      const obstacle = setup.obstacleTo(pinned);
      if (obstacle) throw refusal('name' in reference ? reference.name : description.name, obstacle);
      const needsSandbox =
        pinned.abilities.includes('command') ||
        closureOf(snapshot).some(({ format }) => formats.get(format).needsSandbox);
      return { description, ...needsIn(pinned), digest: snapshot.digest, revision: snapshot.revision, needsSandbox };
    },
    favorite: async ({ name, favorite }) => changeCatalog(deps, () => saveFavorite(db, name, favorite)),
    async unpublish({ name }) {
      // Finished later, a killed publish would list it again.
      await finishKilledPublish();
      return unpublish(deps, name);
    },
    async unpublished() {
      const [{ names }, origins] = [await settled(), workingCopies(db)];
      return listUnpublished(deps, ({ facts, authoredDigest }) =>
        clashOf(names, origins, { name: facts.name, digest: authoredDigest }),
      );
    },
    formats: async () => formats.all.map(({ id, label }) => ({ id, label })),
    async close() {
      closing.abort();
      unsubscribe();
      setup.close();
      await scopes.close();
    },
  };
}

function asOf(entry: Entry, publication: NonNullable<Target['publication']>): Entry {
  return { ...entry, facts: publication.facts, needs: needsIn(publication), publications: [publication] };
}
