import { readdir, realpath, stat } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { LIMITS } from '#shared/limits';
import type { Access } from '../profile/profile';
import { readText } from './contents';
import type { Workspace } from './workspace';

export interface WalkOptions {
  workspace: Workspace;
  access: Access;
  skipIgnored: boolean;
  signal: AbortSignal;
  /** Takes each folder that cannot be read. */
  onUnread(folder: string): void;
}

type Rules = { folder: string; patterns: Ignore }[];

export const routeFrom = (folder: string, path: string): string => relative(folder, path).split(sep).join('/');

async function rulesIn(folder: string, { workspace, skipIgnored }: WalkOptions): Promise<Rules> {
  if (!skipIgnored) return [];
  try {
    const text = await readText(workspace.locate(join(folder, '.gitignore'), 'read'), LIMITS.definitionBytes);
    return [{ folder, patterns: ignore({ allowRelativePaths: true }).add(text) }];
  } catch {
    return [];
  }
}

/** The nearest .gitignore that has an opinion decides. */
function isIgnored(rules: Rules, path: string, isFolder: boolean): boolean {
  const verdicts = rules.map(({ folder, patterns }) => patterns.test(routeFrom(folder, path) + (isFolder ? '/' : '')));
  return verdicts.findLast(({ ignored, unignored }) => ignored || unignored)?.ignored ?? false;
}

async function leadsToFile(link: string, { workspace, access }: WalkOptions): Promise<boolean> {
  const target = await realpath(link).catch(() => undefined);
  return target !== undefined && workspace.allows(target, access) && (await stat(target)).isFile();
}

async function* walk(folder: string, inherited: Rules, options: WalkOptions): AsyncGenerator<string> {
  options.signal.throwIfAborted();
  const rules = [...inherited, ...(await rulesIn(folder, options))];
  // One unreadable folder should not hide the others.
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => {
    options.onUnread(folder);
    return [];
  });
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const path = join(folder, entry.name);
    if (entry.name === '.git' || !options.workspace.allows(path, options.access)) continue;
    if (isIgnored(rules, path, entry.isDirectory())) continue;
    if (entry.isDirectory()) yield* walk(path, rules, options);
    else if (entry.isFile() || (entry.isSymbolicLink() && (await leadsToFile(path, options)))) yield path;
  }
}

/** The files that the run may see at or beneath `start`, in order of name. Links to folders are not followed. */
export async function filesUnder(start: string, options: WalkOptions): Promise<string[]> {
  if (!(await stat(start)).isDirectory()) return [start];
  const inherited: Rules = [];
  let folder = options.workspace.root;
  for (const name of relative(folder, start).split(sep).filter(Boolean)) {
    inherited.push(...(await rulesIn(folder, options)));
    folder = join(folder, name);
  }
  const files: string[] = [];
  const searchingIgnored = start !== options.workspace.root && isIgnored(inherited, start, true);
  for await (const file of walk(start, searchingIgnored ? [] : inherited, options)) files.push(file);
  return files;
}
