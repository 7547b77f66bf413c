import { isAbsolute, relative, resolve, sep } from 'node:path';
import { Failure } from '#shared/failure';
import { endsOf, type StandingChange } from './standing';
import { foldersAbove } from './tasks';

/** The changes at these paths or under them. A name that matches none refuses the whole request. */
export function select(changes: StandingChange[], folder: string, paths?: string[]): StandingChange[] {
  if (!paths) return changes;
  const byName = new Map<string, StandingChange[]>([['.', changes]]);
  for (const change of changes) {
    for (const name of new Set(endsOf(change).flatMap((end) => [...foldersAbove(end), end]))) {
      byName.get(name)?.push(change) ?? byName.set(name, [change]);
    }
  }
  const chosen = new Set(
    paths.flatMap((path) => {
      const route = relative(folder, resolve(folder, path)).replaceAll(sep, '/') || '.';
      // A name typed on one system may be spelled with other code points than the same name on disk.
      const found =
        path && [route, route.normalize('NFC'), route.normalize('NFD')].map((name) => byName.get(name)).find(Boolean);
      if (found) return found;
      const hint = isAbsolute(path) ? '' : ` Paths start from its folder, ${folder}.`;
      throw new Failure('unknown_change', `This run did not change "${path}", so nothing was touched.${hint}`);
    }),
  );
  return changes.filter((change) => chosen.has(change));
}
