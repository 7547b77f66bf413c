import { existsSync, lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';

/** Every link that the system follows on its way to `path`, each named from its real folder. */
export function linksOnTheWay(path: string): string[] {
  // A circle of links does not exist either, so the search ends.
  if (dirname(path) === path || !existsSync(path)) return [];
  const folder = realpathSync(dirname(path));
  const last = join(folder, basename(path));
  const onwards = lstatSync(last).isSymbolicLink() ? [last, ...linksOnTheWay(resolve(folder, readlinkSync(last)))] : [];
  return [...linksOnTheWay(dirname(path)), ...onwards];
}
