import type { ProgramMatch } from '#shared/contract/author';
import { isFailure } from '#shared/failure';
import type { JsonSchema } from '#shared/json';
import type { Catalog } from '../catalog';

const MATCHES = 8;

/** Words, and since Chinese has no spaces, each pair of adjacent Han characters. */
function termsOf(text: string): Set<string> {
  const folded = text.normalize('NFKC').toLowerCase();
  const words = folded.replace(/\p{Script=Han}/gu, ' ').match(/[\p{L}\p{M}\p{N}_]+/gu) ?? [];
  const pairs = [...folded.matchAll(/(?=(\p{Script=Han}{2}))/gu)].map(([, pair = '']) => pair);
  return new Set([...words, ...pairs]);
}

/** Gives the terms that a text shares with the task. */
export function matcherFor(task: string): (text: string) => string[] {
  const wanted = termsOf(task);
  return (text) => [...termsOf(text)].filter((term) => wanted.has(term)).sort();
}

/** A program that cannot be read now, as when Python has gone since the scan, does not stop the search. */
async function inputSchemaOf(catalog: Catalog, id: string): Promise<JsonSchema> {
  try {
    return (await catalog.show({ id })).description?.inputSchema ?? {};
  } catch (error) {
    if (isFailure(error)) return {};
    throw error;
  }
}

/** Those that match nothing are listed too, so that a model sees what there is. */
export async function searchPrograms(catalog: Catalog, task: string): Promise<ProgramMatch[]> {
  const match = matcherFor(task);
  const { programs } = (await catalog.settled()).listing;
  const best = programs
    .filter(({ usable, name, reference }) => usable && reference === name)
    .map((program) => ({ ...program, matched: match([program.name, program.summary, ...program.tags].join(' ')) }))
    .sort((a, b) => b.matched.length - a.matched.length || (a.name < b.name ? -1 : 1))
    .slice(0, MATCHES);
  return Promise.all(
    best.map(async ({ id, name, revision = null, summary, tags, abilities, connections, matched }) => ({
      ...{ workflow_id: name, revision, name, summary, tags },
      ...{ retrieval_score: matched.length, matched_terms: matched },
      input_schema: await inputSchemaOf(catalog, id),
      output_schema: {},
      permissions: [],
      abilities,
      ...(connections && { connections }),
    })),
  );
}
