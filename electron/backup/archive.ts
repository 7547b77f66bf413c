/** What a backup is: a gzipped tar of these, with paths relative to the data folder. */

export const MANIFEST = 'repertoire-backup.json';
export const DATABASE = 'repertoire.db';

/** Named one by one, so that keys and caches stay out whatever they come to be called. */
export const FOLDERS = ['programs', 'drafts', 'sources'];

export const LAYOUT = 1;

export type Manifest = { layout: number; version: string; created_at: string; data_folder: string };

/** Local time, in a form that sorts and that every system allows in a file name. */
export function timestamp(now = new Date()): string {
  const local = new Date(now.getTime() - now.getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 19).replace('T', '-').replaceAll(':', '');
}
