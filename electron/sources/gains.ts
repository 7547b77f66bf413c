import { lstatSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import type { ProgramGain, SourceUpdate } from '#shared/contract/sources';
import { accessBeyond, accessIn } from '#shared/needs';
import { createPace } from '../base/pace';
import { placesOf } from '../catalog/entries/entries';
import { type Names, needsWithin } from '../catalog/entries/names';
import { checkProgram } from '../catalog/reading/check';
import { importRules } from '../catalog/reading/list-files';
import { readProgram } from '../catalog/reading/read';
import { idOf } from '../catalog/records';
import { type Candidate, discover } from '../catalog/scanning/discover';
import { readStart } from '../catalog/scanning/scan';
import { scopePrefix } from '../catalog/scanning/scopes';
import type { Formats } from '../formats';
import type { Git } from './git';

type Context = { formats: Formats; names: Names; sourceId: string; git: Git };

/** Reads the changed programs from a checkout in the empty folder `scratch`, so that the clone stays as it is. */
export async function gainsOf(
  context: Context,
  { commit, changes }: SourceUpdate,
  scratch: string,
): Promise<ProgramGain[]> {
  const { formats, git } = context;
  // A package at the root is valid only in a folder of its own name.
  const root = join(scratch, basename(git.folder));
  await git.line('clone', '--quiet', '--shared', '--no-checkout', '--config', 'core.autocrlf=false', '--', '.', root);
  // No filter, such as that of Git LFS, runs on files that nobody has accepted yet.
  mkdirSync(join(root, '.git', 'info'), { recursive: true });
  writeFileSync(join(root, '.git', 'info', 'attributes'), '* -filter\n');
  await git.line('-C', root, 'read-tree', '--reset', '-u', commit);

  const touched = new Set(changes.flatMap(({ path }) => [path, ...foldersAbove(path)]));
  const isTouched = (path: string): boolean => touched.has(relative(root, path).replaceAll(sep, '/'));
  const gains: ProgramGain[] = [];

  async function visit(candidate: Candidate): Promise<boolean> {
    const { format, absolute } = candidate;
    const main = format.layout.kind === 'folder' ? join(absolute, format.layout.marker) : absolute;
    const stats = lstatSync(main);
    if (!stats.isFile() || !format.recognizes(readStart(main, stats.size))) return false;
    if ((await filesOf(formats, candidate)).some(isTouched)) gains.push(...(await gainOf(context, candidate)));
    return true;
  }

  await discover({
    formats: formats.all,
    root,
    prefix: scopePrefix(root),
    excluded: new Set(),
    pace: createPace(),
    visit,
  });
  return gains.sort((a, b) => a.name.localeCompare(b.name, 'en'));
}

async function filesOf(formats: Formats, { format, absolute, companions }: Candidate): Promise<string[]> {
  const others = importRules(format.layout) ? (await readProgram(formats, absolute)).source.files.keys() : companions;
  return [absolute, ...[...others].map((file) => join(dirname(absolute), file))];
}

/** From the root, which is the empty path, downwards. */
const foldersAbove = (path: string): string[] => path.split('/').map((_, end, parts) => parts.slice(0, end).join('/'));

/** A program that is invalid, or cannot be validated here, gains nothing: it cannot be authorized. */
async function gainOf({ formats, names, sourceId }: Context, { path, absolute }: Candidate): Promise<ProgramGain[]> {
  const checked = await checkProgram(await readProgram(formats, absolute), { errorsOnly: true }).catch(() => undefined);
  const description = checked?.description;
  if (!description) return [];
  const { name } = description;
  const id = idOf({ scope: sourceId, path });
  const before = names.get(name)?.find((entry) => placesOf(entry).map(idOf).includes(id));
  const asked = needsWithin(names, description);
  const gain = before ? accessBeyond(asked, before.authorization ?? before.needs) : accessIn(asked);
  return gain ? [{ name, path, isNew: !before, ...gain }] : [];
}
