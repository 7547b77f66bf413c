import { existsSync } from 'node:fs';
import { asGained, type WorkingCopy } from '#shared/contract/catalog';
import { accessBeyond } from '#shared/needs';
import { contentDigest } from '../../base/digest';
import { checkProgram } from '../reading/check';
import type { ProgramReader } from '../reading/read';
import { type Names, needsWithin, type Target } from './names';

/** Reads it as it is now. Another program that has come to stand at its path is no working copy. */
export async function workingCopyOf(
  read: ProgramReader,
  names: Names,
  { entry, publication }: Target,
): Promise<WorkingCopy | undefined> {
  const path = entry.workingCopy;
  if (!path || !existsSync(path)) return undefined;
  if (!publication) return { path, differs: false };
  const draft = await read(path);
  if ([publication.authoredDigest, publication.digest].includes(contentDigest(draft.source)))
    return { path, differs: false };
  const { description } = await checkProgram(draft);
  if (description && description.name !== entry.facts.name) return undefined;
  if (!description) return { path, differs: true };
  const gain = accessBeyond(needsWithin(names, description), entry.authorization ?? entry.needs);
  return { path, differs: true, ...asGained(gain) };
}
