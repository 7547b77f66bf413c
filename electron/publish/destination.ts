import { existsSync, readdirSync } from 'node:fs';
import { Failure } from '#shared/failure';
import type { ProgramSource } from '#shared/formats/format';
import { sha256 } from '../base/digest';
import { listRepositories } from '../catalog/entries/entries';
import {
  folderName,
  isUnpublished,
  type Publication,
  publicationsOf,
  repositoryOf,
} from '../catalog/published/publications';
import { headOf, uncommittedChanges } from '../catalog/published/repository';
import { authoredPart, type ValidProgram } from '../catalog/reading/check';
import type { Foundation } from '../foundation';
import { loadSnapshot } from '../store/snapshots';

export interface Terms {
  replace?: boolean;
  /** Refuse unless the destination is still at this commit. */
  expectedRevision?: string;
  /** Take a single file that has no tests, and take the same bytes again as no change. */
  register?: boolean;
}

export interface Destination {
  head?: string;
  /** The publication that this one would take the place of. */
  current?: Publication;
  /** It is registered already, and there is nothing to do. */
  registered?: Publication;
}

const MOST_NAMED = 10;

/** Throws unless `program` may be published on these terms. It is asked before the tests, and again under the lock. */
export async function inspectDestination(
  deps: Pick<Foundation, 'db' | 'home'>,
  { description: { name, version }, format, source }: ValidProgram,
  { replace, expectedRevision, register }: Terms,
): Promise<Destination> {
  const dir = repositoryOf(deps.home, name);
  refuseCaseClash(deps.home, name);
  const head = await headOf(dir);
  if (expectedRevision !== undefined && expectedRevision !== head) {
    const now = head ? `is now at ${head}` : 'is no longer published';
    throw new Failure(
      'revision_moved',
      `${name} ${now}, not at the expected revision ${expectedRevision}. Look at what changed, then publish again.`,
    );
  }
  if (!head) {
    if (existsSync(dir) && readdirSync(dir).length > 0) {
      throw new Failure('destination_exists', `${dir} already exists and is not a published program. Move it away.`);
    }
    if (replace)
      throw new Failure(
        'no_destination',
        `${name} is not published, so there is nothing to replace. Leave out --replace.`,
      );
    return {};
  }

  // The versions of a single file stand side by side; a package has one line of revisions.
  const publications = publicationsOf(deps.db, name);
  const isVersioned =
    format.layout.kind === 'file' && version !== undefined && publications[0]?.facts.format === format.id;
  const current = isVersioned ? publications.find((earlier) => earlier.version === version) : publications[0];
  if (!replace && !isUnpublished(deps.db, name) && (current || !isVersioned)) {
    const isSame =
      current && hasSameBytes(authoredPart({ format, source: loadSnapshot(deps.db, current.snapshot).source }), source);
    if (register && isSame) return { head, registered: current };
    const subject = isVersioned ? `${name} ${version}` : name;
    throw new Failure(
      'destination_exists',
      `${subject} already exists${isSame ? '' : ' with other content'}. Add --replace to publish over it.`,
    );
  }

  const changed = await uncommittedChanges(dir, format.layout);
  if (changed.length > 0) {
    const files = changed.slice(0, MOST_NAMED).join(', ');
    throw new Failure(
      'dirty_destination',
      `${dir} is not clean: it has uncommitted changes in ${files}. Commit or discard them first.`,
    );
  }
  return { head, current };
}

/** Ignores file names, so the same program registered from a renamed file is no change. */
function hasSameBytes(...sources: [ProgramSource, ProgramSource]): boolean {
  const [first, second] = sources.map(({ files }) => [...files.values()].map(sha256).sort().join());
  return first === second;
}

/** On a disk that ignores case, two such names would share one repository. */
function refuseCaseClash(home: string, name: string): void {
  const folder = folderName(name);
  const fold = (text: string): string => text.normalize().toLowerCase();
  const twin = [...listRepositories(home)].find((other) => other !== folder && fold(other) === fold(folder));
  if (twin)
    throw new Failure(
      'destination_exists',
      `${name} differs only in case from ${twin}, which is published. Rename it.`,
    );
}
