import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isInSource } from '#shared/contract/catalog';
import type { Service } from '#shared/contract/procedure';
import type { Source, sources } from '#shared/contract/sources';
import { Failure } from '#shared/failure';
import type { Catalog } from '../catalog';
import { wouldTakeStarterName } from '../catalog/entries/namesakes';
import { boundSources, type SourceRow } from '../catalog/records';
import type { Formats } from '../formats';
import type { Foundation } from '../foundation';
import { authorize, revoke } from './authorize';
import { formerId, moveBinding, overlap, realFolder, removeBinding, saveBinding, sourceById } from './bindings';
import { createClones } from './clones';
import { entryAt, type LegacyRecords, readLegacyRecords } from './legacy-records';
import { checkLocation } from './locate';

export type Sources = Service<typeof sources> & { close(): Promise<void> };

export function createSources(deps: Foundation & { formats: Formats; catalog: Catalog }): Sources {
  const { db, formats, catalog } = deps;
  const clones = createClones(deps);
  const closing = new AbortController();
  const underWay = new Set<Promise<unknown>>();

  async function describer(): Promise<(source: SourceRow) => Source> {
    const { programs } = await catalog.list();
    return ({ id, label, path, url }) => ({
      id,
      label,
      path,
      url: url ?? undefined,
      missing: !existsSync(path),
      programCount: programs.filter((program) => isInSource(program, id)).length,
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

  /** Stops when its caller does, or when the host closes. */
  function cancellable<Result>(work: (signal: AbortSignal) => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    const result = work(signal ? AbortSignal.any([signal, closing.signal]) : closing.signal);
    underWay.add(result);
    return result.finally(() => underWay.delete(result));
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
      const { url, ...source } = sourceById(deps, id);
      removeBinding(deps, id);
      return url ? clones.discard({ ...source, url }) : {};
    },
    async relocate({ id, path: typed }) {
      const source = sourceById(deps, id);
      if (source.url)
        throw new Failure('not_local', `${source.label} is kept in the data folder. Add ${source.url} again.`);
      const path = bindable(realFolder(typed), id);
      if (path !== source.path) await checkLocation(deps, source, path);
      moveBinding(deps, source, path);
      return scanned(id);
    },
    authorize: (request) => authorize(deps, request),
    revoke: (request) => revoke(deps, request),

    add: ({ url }, signal) => cancellable(async (stop) => scanned(await clones.add(url, stop)), signal),
    checkUpdate: ({ id }, signal) => cancellable((stop) => clones.check(id, stop), signal),
    async applyUpdate({ id, commit }) {
      const kept = await clones.apply(id, commit);
      return { source: await scanned(id), kept };
    },
    unlock: ({ id }) => clones.unlock(id),
    async close() {
      closing.abort();
      await Promise.allSettled(underWay);
    },
  };
}
