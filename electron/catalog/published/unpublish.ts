import type { Clash, UnpublishedProgram } from '#shared/contract/catalog';
import { Failure } from '#shared/failure';
import type { Foundation } from '../../foundation';
import { changeCatalog } from '../records';
import { type Publication, publicationsOf, repositoryOf, unpublishedNames } from './publications';

type Deps = Pick<Foundation, 'db' | 'events' | 'home'>;

/** Nothing is deleted. The same program again is no change. */
export function unpublish(deps: Deps, name: string): UnpublishedProgram {
  const [latest] = publicationsOf(deps.db, name);
  if (!latest) throw new Failure('not_published', `${name} is not published, so there is nothing to unpublish.`);
  changeCatalog(deps, () => deps.db.run('INSERT OR IGNORE INTO unpublished VALUES (?)', name));
  return describe(deps, latest);
}

export function listUnpublished(deps: Deps, clashOf: (latest: Publication) => Clash | undefined): UnpublishedProgram[] {
  const latest = [...unpublishedNames(deps.db)].flatMap((name) => publicationsOf(deps.db, name).slice(0, 1));
  return latest.map((publication) => ({ ...describe(deps, publication), clash: clashOf(publication) }));
}

function describe({ home }: Deps, { facts: { name, summary }, commit }: Publication): UnpublishedProgram {
  return { name, summary, revision: commit, repository: repositoryOf(home, name) };
}
