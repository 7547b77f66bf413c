import type { PublishWarning } from '#shared/contract/authoring';
import type { Catalog } from '../catalog';
import { loadAuthorizations } from '../catalog/authorizations';
import { type Publication, publishedPlace } from '../catalog/published/publications';
import type { ValidProgram } from '../catalog/reading/check';
import type { Database } from '../store/database';
import { listedRevisions } from './history';
import { originOf, revisionsSince } from './origin';

export interface Placement {
  /** The real path that the program was read from. */
  workingCopy?: string;
  /** The publication that it takes the place of. */
  replaced?: Publication;
}

const MOST_NAMED = 3;

export const idleTestsWarning = (name: string): PublishWarning => ({
  code: 'idle_tests',
  message: `The tests passed, but never ran any of ${name}, so it does not count as tested. Add a test that runs it.`,
});

/** What a person may not expect of publishing this program. None of it stands in the way. */
export async function publishWarnings(
  { db, catalog }: { db: Database; catalog: Catalog },
  program: ValidProgram,
  placement: Placement,
): Promise<PublishWarning[]> {
  const { name } = program.description;
  const clash = await catalog.clashOf({ name, digest: program.digest, workingCopy: placement.workingCopy });
  return [
    clash && { code: 'name_clash' as const, message: clash.message },
    undoWarning(db, program, placement),
    revocationWarning(db, name, placement),
  ].filter((warning) => warning !== undefined);
}

const named = ({ commit, message }: Publication): string => `${commit.slice(0, 7)} (“${message}”)`;

function undoWarning(db: Database, program: ValidProgram, placement: Placement): PublishWarning | undefined {
  const { workingCopy, replaced } = placement;
  const revisions = listedRevisions(db, program.description.name);
  if (!workingCopy || revisions.length === 0) return undefined;
  const origin = originOf(db, { path: workingCopy, digest: program.digest }, revisions);
  if (!origin) {
    const message = replaced && `These files are not known to come from ${named(replaced)}, so they may undo it.`;
    return message ? { code: 'unknown_origin', message } : undefined;
  }
  const missed = revisionsSince(origin, revisions);
  if (missed.length === 0) return undefined;
  const more = missed.length > MOST_NAMED ? ` and ${missed.length - MOST_NAMED} more` : '';
  const undone = missed.slice(0, MOST_NAMED).map(named).join(', ') + more;
  return {
    code: 'behind',
    message: `These files come from ${origin.commit.slice(0, 7)}, so publishing them undoes ${undone}.`,
  };
}

function revocationWarning(db: Database, name: string, { workingCopy }: Placement): PublishWarning | undefined {
  if (loadAuthorizations(db)(publishedPlace(name), name) !== null) return undefined;
  const effect = workingCopy
    ? 'Publishing these files authorizes it again.'
    : 'It stays revoked until you authorize it.';
  return { code: 'revoked', message: `You revoked ${name}. ${effect}` };
}
