import { existsSync } from 'node:fs';
import { orderAbilities } from '#shared/abilities';
import type { WorkingCopy } from '#shared/contract/catalog';
import { contentDigest } from '../../base/digest';
import type { Formats } from '../../formats';
import { checkProgram } from '../reading/check';
import { readProgram } from '../reading/read';
import { type Names, resolve, type Target } from './names';

/** Reads it as it is now. Another program that has come to stand at its path is no working copy. */
export async function workingCopyOf(
  formats: Formats,
  names: Names,
  { entry, publication }: Target,
): Promise<WorkingCopy | undefined> {
  const path = entry.workingCopy;
  if (!path || !existsSync(path)) return undefined;
  if (!publication) return { path, differs: false };
  const draft = await readProgram(formats, path);
  if ([publication.authoredDigest, publication.digest].includes(contentDigest(draft.source)))
    return { path, differs: false };
  const { description } = await checkProgram(draft);
  if (description && description.name !== entry.facts.name) return undefined;
  const inherited = description?.dependencies.flatMap((reference) => resolve(names, reference)?.entry.abilities ?? []);
  const granted = entry.authorization ?? entry.abilities;
  const asked = orderAbilities([...(description?.abilities ?? []), ...(inherited ?? [])]);
  const gained = asked.filter((ability) => !granted.includes(ability));
  return { path, differs: true, ...(gained.length > 0 && { gained }) };
}
