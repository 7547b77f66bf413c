import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Service } from '#shared/contract/procedure';
import type { Source, sources } from '#shared/contract/sources';
import { Failure } from '#shared/failure';
import { sha256 } from '../base/digest';
import type { Catalog } from '../catalog';
import { wouldTakeStarterName } from '../catalog/entries/namesakes';
import { boundSources, type SourceRow } from '../catalog/records';
import type { Formats } from '../formats';
import type { Foundation } from '../foundation';
import { authorize, revoke } from './authorize';
import { formerId, moveBinding, overlap, realFolder, removeBinding, saveBinding, sourceById } from './bindings';
import { entryAt, type LegacyRecords, readLegacyRecords } from './legacy-records';
import { createRemote, labelOf, type Remote, refuseCredentials } from './remote';

export type Sources = Service<typeof sources>;

export function createSources(deps: Foundation & { formats: Formats; catalog: Catalog }): Sources {
  const { db, home, env, formats, catalog } = deps;

  async function describer(): Promise<(source: SourceRow) => Source> {
    const counts = new Map<string, number>();
    for (const { source } of (await catalog.list()).programs) counts.set(source.id, (counts.get(source.id) ?? 0) + 1);
    return ({ id, label, path, url }) => ({
      id,
      label,
      path,
      url: url ?? undefined,
      missing: !existsSync(path),
      programCount: counts.get(id) ?? 0,
    });
  }

  async function scanned(id: string): Promise<Source> {
    await catalog.rescan(id);
    return (await describer())(sourceById(deps, id));
  }

  function bindable(path: string, selfId?: string): string {
    const refusal = overlap(deps, path, selfId);
    if (refusal) throw refusal;
    return path;
  }

  /** Carries over exactly the programs that the records name. A program outside stays outside, as its own source. */
  async function importRecords(id: string, { scoped, external }: LegacyRecords): Promise<void> {
    if (scoped.length + external.length === 0) return;
    const isPackage = (path: string): boolean =>
      formats.all.some(({ layout }) => layout.kind === 'folder' && existsSync(join(path, layout.marker)));
    const wanted = new Map([[id, scoped]]);
    for (const path of external) {
      if (isPackage(path) && !formerId(deps, path) && !overlap(deps, path)) wanted.set(saveBinding(deps, path), ['.']);
    }
    const { entries, names } = await catalog.settled();
    const named = [...wanted].flatMap(([scope, paths]) => {
      const held = entries.filter(({ place }) => place.scope === scope);
      return paths.flatMap((path) => entryAt(held, path) ?? []);
    });
    // A file cannot answer for the user whether a starter's name is to be taken.
    const undecided = named.filter((entry) => entry.authorization === undefined && !wouldTakeStarterName(names, entry));
    await authorize(deps, { programIds: undecided.map(({ id }) => id) });
  }

  function remoteOf(id: string, signal?: AbortSignal): Remote {
    const { url, path, label } = sourceById(deps, id);
    if (!url) throw new Failure('not_remote', `${label} is your own checkout: update it with Git, then refresh.`);
    if (!existsSync(path)) throw new Failure('missing_source', `The clone of ${label} is gone. Add ${url} again.`);
    return createRemote(path, env, signal);
  }

  return {
    list: async () => boundSources(db).map(await describer()),
    async bindFolder({ path: typed }) {
      const path = realFolder(typed);
      const bound = boundSources(db).find((source) => source.path === path);
      if (bound) return scanned(bound.id);
      const records = readLegacyRecords(deps, bindable(path));
      const id = saveBinding(deps, path);
      await importRecords(id, records);
      return scanned(id);
    },
    async unbind({ id }) {
      const { url, path } = sourceById(deps, id);
      removeBinding(deps, id);
      if (url) await rm(path, { recursive: true, force: true });
    },
    async relocate({ id, path }) {
      const source = sourceById(deps, id);
      if (source.url)
        throw new Failure('not_local', `${source.label} is kept in the data folder. Add ${source.url} again.`);
      moveBinding(deps, source, bindable(realFolder(path), id));
      return scanned(id);
    },
    authorize: (request) => authorize(deps, request),
    revoke: (request) => revoke(deps, request),

    async add({ url }, signal) {
      refuseCredentials(url);
      const clones = join(home, 'sources');
      const path = join(clones, sha256(url).slice(0, 16));
      if (!existsSync(path)) {
        await mkdir(clones, { recursive: true });
        const partial = await mkdtemp(join(clones, '.partial-'));
        try {
          await createRemote(partial, env, signal).clone(url);
          await rename(partial, path);
        } finally {
          await rm(partial, { recursive: true, force: true });
        }
        // A fresh clone may hold other code than was authorized in one that has vanished.
        const former = formerId(deps, path);
        if (former) removeBinding(deps, former);
      }
      return scanned(saveBinding(deps, path, labelOf(url), url));
    },
    checkUpdate: async ({ id }, signal) => remoteOf(id, signal).check(),
    async applyUpdate({ id, commit }) {
      const { withPublishLock } = await import('../catalog/published/commit');
      // A backup holds this lock too, and so never copies a clone that is half updated.
      await withPublishLock(deps, () => remoteOf(id).apply(commit));
      return scanned(id);
    },
  };
}
